#include "linter/cluster/place.h"

namespace sbatchlint::cluster {

std::vector<Placement> place(const Header& header, const Cluster*, const Catalogue&) {
  return std::vector<Placement>(header.components.size());
}

}  // namespace sbatchlint::cluster
