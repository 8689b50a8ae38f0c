#include "linter/cluster/read_profile.h"

namespace sbatchlint::cluster {

Result<Cluster, std::vector<Error>> read_profile(std::string_view, const Catalogue&) {
  return Cluster{.name = "sagehen"};
}

}  // namespace sbatchlint::cluster
