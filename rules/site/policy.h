#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "linter/model/job.h"

namespace sbatchlint::rules::site {

// Whether a policy holds in every partition in which the job may run.
bool holds_for(const PartitionScope& scope, const Cluster& cluster, const Placement& placement);

// One cap of a [[limits]] table.
struct Cap {
  std::string_view key;
  std::optional<Count> Limits::* amount;
};

// The limits whose cap binds the job under the most generous partition and QOS that it may get.
// Null when any of those has no such cap.
const Limits* binding_limits(const Cap& cap, const Cluster& cluster, const Request& request,
                             const Placement& placement);

// "per account", or "per job in partition main with QOS long".
std::string reach_in_words(const Limits& limits, const Cluster& cluster, const Placement& placement);

}  // namespace sbatchlint::rules::site
