#pragma once

#include <optional>

#include "linter/cluster/solver/demand.h"
#include "linter/model/placement.h"

namespace sbatchlint::cluster {

// The first limit of a partition that a job breaks: these are the checks that EnforcePartLimits governs.
// `demand` is as submitted, and `time` is the shortest limit that the job will accept.
std::optional<Obstacle> broken_limit(const Partition& partition, const Demand& demand, std::optional<Minutes> time,
                                     const Site& site);

}  // namespace sbatchlint::cluster
