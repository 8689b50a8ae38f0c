#include "linter/cluster/solver/named_hosts.h"

namespace sbatchlint::cluster {

SharedHosts hosts_in(const Value<std::string>& option) {
  if (!option.known()) return nullptr;
  Result<HostList> hosts = HostList::parse(*option.known());
  if (!hosts || hosts->empty()) return nullptr;
  const Count count = hosts->count();
  return std::make_shared<const CountedHosts>(CountedHosts{std::move(*hosts), count});
}

}  // namespace sbatchlint::cluster
