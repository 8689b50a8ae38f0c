#pragma once

#include <vector>

#include "linter/cluster/solver/verdict.h"

namespace sbatchlint::cluster {

// Every independent reason why a request will not run, each with the options that clash and the remedies.
std::vector<Misfit> explain_misfits(const Request& request, Partitions partitions, const Judge& judge);

}  // namespace sbatchlint::cluster
