#include "linter/cluster/solver/caps.h"

#include <algorithm>

#include "linter/base/text.h"

namespace sbatchlint::cluster {
namespace {

bool always_binds(const Limits& limits, const Partition& partition, const Cluster& cluster) {
  const auto index = static_cast<std::size_t>(&partition - cluster.partitions.data());
  return limits.qos.empty() && contains(limits.partitions, index);
}

// Advice that is absent stays absent.
void keep_within(std::optional<Count>& advised, std::optional<Count> total, Count gpus) {
  if (advised && total && gpus > 0) advised = std::min(*advised, std::max(*total / gpus, Count{1}));
}

GpuAdvice advice_on(const NodeGroup& group) {
  Count gpus = 0;
  for (const NodeResource& resource : group.resources) {
    if (resource.name == "gpu") gpus = plus(gpus, std::min(resource.count.value_or(0), unbounded));
  }
  GpuAdvice advice = group.advice;
  keep_within(advice.cpus_per_gpu, group.cpus, gpus);
  keep_within(advice.memory_per_gpu, group.memory, gpus);
  return advice;
}

}  // namespace

bool policy_admits(const Partition& partition, const Demand& demand, const Cluster& cluster) {
  if (partition.without_gpus && demand.least_gpus() == 0) return false;
  const MiB memory =
      std::max({times(demand.memory_per_node.value_or(0), demand.min_nodes),
                times(demand.memory_per_cpu, demand.least_cpus()), times(demand.memory_per_gpu, demand.least_gpus())});
  return std::ranges::all_of(cluster.limits, [&](const Limits& limits) {
    if (!always_binds(limits, partition, cluster)) return true;
    return demand.least_gpus() <= limits.gpus.value_or(unbounded) &&
           demand.least_cpus() <= limits.cpus.value_or(unbounded) &&
           demand.min_nodes <= limits.nodes.value_or(unbounded) && memory <= limits.memory.value_or(unbounded) &&
           demand.least_gpus_per_node() >= limits.min_gpus_per_node.value_or(0);
  });
}

GpuAdvice advice_within_caps(const Request& request, const Placement& placement, const Cluster& cluster) {
  std::optional<GpuAdvice> advice;
  for (std::size_t index = 0; index < placement.groups.size() && !placement.gpus.empty(); ++index) {
    if (placement.groups[index].fit == Fit::does_not_fit) continue;
    const GpuAdvice own = advice_on(cluster.node_groups[index]);
    if (!advice) advice = own;
    keep_within(advice->cpus_per_gpu, own.cpus_per_gpu, 1);
    keep_within(advice->memory_per_gpu, own.memory_per_gpu, 1);
  }
  if (!advice) advice = cluster.advice;
  const Count gpus = demand_of(request, {}).least_gpus();
  for (const Partition* partition : placement.partitions) {
    for (const Limits& limits : cluster.limits) {
      if (!always_binds(limits, *partition, cluster)) continue;
      keep_within(advice->cpus_per_gpu, limits.cpus, gpus);
      keep_within(advice->memory_per_gpu, limits.memory, gpus);
    }
  }
  return std::move(*advice);
}

}  // namespace sbatchlint::cluster
