#pragma once

#include "linter/model/placement.h"

namespace sbatchlint::cluster {

// What the scheduler makes of the header as it stands, whatever its author meant. `cluster` may be null.
EffectiveRequest effective_request(Request as_read, const Cluster* cluster);

}  // namespace sbatchlint::cluster
