#pragma once

#include "linter/cluster/solver/demand.h"
#include "linter/model/placement.h"

// Keeps what is suggested within the caps that a partition has under every QOS.
namespace sbatchlint::cluster {

// Lowers an amount to its share of a limit, but not below 1. Slurm writes 0 or -1 for no limit.
void lower_to(Count& amount, std::optional<Count> limit, Count shared_by = 1);
// The GPUs that a node of the group is known to have.
Count gpus_on(const NodeGroup& group);

// Whether the site would leave the job in this partition, and let it run there.
bool policy_admits(const Partition& partition, const Demand& demand, const Cluster& cluster);

// The cores and memory to advise for each GPU of a job that has been placed.
GpuAdvice advice_within_caps(const Request& request, const Placement& placement, const Cluster& cluster);

}  // namespace sbatchlint::cluster
