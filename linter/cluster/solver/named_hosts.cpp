#include "linter/cluster/solver/named_hosts.h"

namespace sbatchlint::cluster {

SharedHosts hosts_in(const Value<std::string>& option) {
  if (!option.known()) return nullptr;
  Result<HostList> hosts = HostList::parse(*option.known());
  if (!hosts || hosts->empty()) return nullptr;
  const Count count = hosts->count();
  return std::make_shared<const CountedHosts>(CountedHosts{std::move(*hosts), count});
}

std::vector<NamedInGroup> count_in_groups(const NamedHosts& named, const Cluster& cluster) {
  const auto among = [](const HostList& hosts, const SharedHosts& list) {
    return list ? hosts.intersection(list->list) : HostList{};
  };
  std::vector<NamedInGroup> counts;
  if (!named.required && !named.excluded) return counts;
  counts.reserve(cluster.node_groups.size());
  for (const NodeGroup& group : cluster.node_groups) {
    const HostList required = among(group.hosts, named.required);
    counts.push_back(
        {required.count(), among(group.hosts, named.excluded).count(), among(required, named.excluded).count()});
  }
  return counts;
}

}  // namespace sbatchlint::cluster
