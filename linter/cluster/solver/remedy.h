#pragma once

#include <vector>

#include "linter/cluster/solver/verdict.h"

namespace sbatchlint::cluster {

// The nearest requests that do fit: the same job on other nodes, then in another partition, then a smaller job.
std::vector<Remedy> remedies_for(const Misfit& misfit, const Request& request, Partitions partitions,
                                 const Judge& judge);

}  // namespace sbatchlint::cluster
