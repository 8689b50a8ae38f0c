#pragma once

#include <memory>
#include <string>
#include <vector>

#include "linter/base/hostlist.h"
#include "linter/model/cluster.h"

namespace sbatchlint::cluster {

struct CountedHosts {
  HostList list;
  Count count = 0;
};

// A list may be as long as the cluster is large, so the solver's many trials share one copy.
using SharedHosts = std::shared_ptr<const CountedHosts>;

// Null for a list that is unknown, empty or malformed.
SharedHosts hosts_in(const Value<std::string>& option);

struct NamedHosts {
  explicit NamedHosts(const Request& request)
      : required(hosts_in(request.required_nodes)), excluded(hosts_in(request.excluded_nodes)) {}

  SharedHosts required;
  SharedHosts excluded;
};

// How many nodes of one group a request names.
struct NamedInGroup {
  Count required = 0;
  Count excluded = 0;
  Count both = 0;
};

// One for each of Cluster::node_groups, or none when the request names no node.
std::vector<NamedInGroup> count_in_groups(const NamedHosts& named, const Cluster& cluster);

}  // namespace sbatchlint::cluster
