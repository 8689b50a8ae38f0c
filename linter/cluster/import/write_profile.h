#pragma once

#include <string>

#include "linter/cluster/import/facts.h"
#include "linter/model/catalogue.h"

namespace sbatchlint::cluster::importing {

std::string write_profile(const ClusterFacts& cluster, const Inventory& inventory, const Catalogue& catalogue);

}  // namespace sbatchlint::cluster::importing
