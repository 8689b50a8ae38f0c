#pragma once

#include <string>

#include "linter/model/cluster.h"

namespace sbatchlint::report {

// What a profile says, for a terminal.
std::string cluster_summary(const Cluster& cluster);

}  // namespace sbatchlint::report
