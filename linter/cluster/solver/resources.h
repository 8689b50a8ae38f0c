#pragma once

#include <map>
#include <optional>
#include <string>

#include "linter/cluster/solver/demand.h"

// Which generic resources of a node can serve a job.
namespace sbatchlint::cluster {

bool may_serve(const NodeResource& resource, const ResourceNeed& need);
// How many cards of the resource's kind the whole cluster has.
std::optional<Count> cluster_total_of(const NodeResource& resource, const Site& site);

// Where the profile does not say how cards are spread over nodes, two types that a job asks for may share one.
class UncountedCards {
 public:
  UncountedCards(const Partition& partition, const Demand& demand, const Cluster& cluster)
      : partition_(partition), demand_(demand), cluster_(cluster) {}

  // Cards for `need` that the profile gives to another group, and that may be on the nodes of this one.
  const NodeResource* beside(const NodeGroup& group, const ResourceNeed& need);

 private:
  const Partition& partition_;
  const Demand& demand_;
  const Cluster& cluster_;
  std::map<std::string, std::map<PartitionScope, const NodeResource*>> by_type_;  // filled in when first asked for
};

}  // namespace sbatchlint::cluster
