#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "linter/model/job.h"

namespace sbatchlint::rules::site {

// Whether a policy holds in every partition in which the job may run.
bool holds_for(const PartitionScope& scope, const Cluster& cluster, const Placement& placement);

// Null when the profile does not list it.
const Qos* qos_named(const Cluster& cluster, std::string_view name);
// Those of any partition in which the job may run. Empty when the profile does not say for one of them.
std::vector<const Qos*> qos_offered(const Cluster& cluster, const Placement& placement);

// For a job that breaks a limit, given whether the site is known to refuse such jobs.
void set_outcome(Finding& finding, std::optional<bool> refuses);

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
