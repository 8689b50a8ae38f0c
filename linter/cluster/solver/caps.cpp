#include "linter/cluster/solver/caps.h"

#include <algorithm>

namespace sbatchlint::cluster {
namespace {

// Advice that is absent stays absent.
void keep_within(std::optional<Count>& advised, std::optional<Count> total, Count gpus = 1) {
  if (advised && gpus > 0) lower_to(*advised, total, gpus);
}

GpuAdvice advice_on(const NodeGroup& group) {
  GpuAdvice advice = group.advice;
  keep_within(advice.cpus_per_gpu, group.cpus, gpus_on(group));
  keep_within(advice.memory_per_gpu, group.memory, gpus_on(group));
  return advice;
}

std::vector<const Limits*> limits_under_every_qos(const Partition& partition, const Cluster& cluster) {
  std::vector<const Limits*> found;
  for (const std::size_t index : partition.limits) {
    if (cluster.limits[index].qos.empty()) found.push_back(&cluster.limits[index]);
  }
  return found;
}

}  // namespace

void lower_to(Count& amount, std::optional<Count> limit, Count shared_by) {
  if (limit > 0) amount = std::min(amount, std::max(*limit / shared_by, Count{1}));
}

Count gpus_on(const NodeGroup& group) {
  Count gpus = 0;
  for (const NodeResource& resource : group.resources) {
    if (resource.name == "gpu") gpus = plus(gpus, std::min(resource.count.value_or(0), unbounded));
  }
  return gpus;
}

bool policy_admits(const Partition& partition, const Demand& demand, const Cluster& cluster) {
  if (partition.without_gpus && demand.least_gpus() == 0) return false;
  const MiB memory =
      std::max({times(demand.memory_per_node.value_or(0), demand.min_nodes),
                times(demand.memory_per_cpu, demand.least_cpus()), times(demand.memory_per_gpu, demand.least_gpus())});
  return std::ranges::all_of(limits_under_every_qos(partition, cluster), [&](const Limits* limits) {
    return demand.least_gpus() <= limits->gpus.value_or(unbounded) &&
           demand.least_cpus() <= limits->cpus.value_or(unbounded) &&
           demand.min_nodes <= limits->nodes.value_or(unbounded) && memory <= limits->memory.value_or(unbounded) &&
           demand.least_gpus_per_node() >= limits->min_gpus_per_node.value_or(0);
  });
}

GpuAdvice advice_within_caps(const Request& request, const Placement& placement, const Cluster& cluster) {
  std::optional<GpuAdvice> advice;
  for (std::size_t index = 0; index < placement.groups.size() && !placement.gpus.empty(); ++index) {
    if (placement.groups[index].fit == Fit::does_not_fit) continue;
    const GpuAdvice own = advice_on(cluster.node_groups[index]);
    if (!advice) advice = own;
    keep_within(advice->cpus_per_gpu, own.cpus_per_gpu);
    keep_within(advice->memory_per_gpu, own.memory_per_gpu);
  }
  if (!advice) advice = cluster.advice;
  const Count gpus = demand_of(request, {}).least_gpus();
  for (const Partition* partition : placement.partitions) {
    for (const Limits* limits : limits_under_every_qos(*partition, cluster)) {
      keep_within(advice->cpus_per_gpu, limits->cpus, gpus);
      keep_within(advice->memory_per_gpu, limits->memory, gpus);
    }
  }
  return std::move(*advice);
}

}  // namespace sbatchlint::cluster
