#pragma once

#include "linter/cluster/solver/target.h"

namespace sbatchlint::cluster {

// `cluster` may be null.
EffectiveRequest effective_request(const Target& target, const Cluster* cluster);

}  // namespace sbatchlint::cluster
