#pragma once

#include <vector>

#include "linter/model/header.h"
#include "linter/model/placement.h"

namespace sbatchlint::cluster {

// One placement for each component. `cluster` may be null.
std::vector<Placement> place(const Header& header, const Cluster* cluster, const Catalogue& catalogue);

}  // namespace sbatchlint::cluster
