#include "linter/model/request.h"

#include <algorithm>

namespace sbatchlint {
namespace {

using MaybeCount = std::optional<Count>;

MaybeCount known_count(const Value<Count>& value) { return value.known() ? MaybeCount(*value.known()) : std::nullopt; }
MaybeCount product(MaybeCount a, MaybeCount b) { return a && b ? MaybeCount(times(*a, *b)) : std::nullopt; }
MaybeCount exact_share(MaybeCount total, MaybeCount parts) {
  return total && parts && *parts > 0 && *total % *parts == 0 ? MaybeCount(*total / *parts) : std::nullopt;
}

MaybeCount gpus_counted_per(const std::vector<GpuAsk>& asks, GpuAsk::Per per) {
  MaybeCount total;
  for (const GpuAsk& ask : asks) {
    if (ask.per == per) total = times(total.value_or(0) + times(ask.item->count, 1), 1);
  }
  return total;
}

MaybeCount fixed_node_count(const Request& request, const std::vector<GpuAsk>& asks) {
  const MaybeCount tasks = known_count(request.tasks);
  if (const NodeRange* range = request.nodes.known()) {
    if (request.tasks.unknown() || range->max.value_or(range->min) != range->min) return std::nullopt;
    return std::min(range->min, tasks.value_or(range->min));
  }
  if (request.nodes.unknown() || request.tasks.unknown() || request.required_nodes.given()) return std::nullopt;
  if (tasks == 1) return 1;
  if (const MaybeCount per_node = known_count(request.tasks_per_node); tasks && per_node && *per_node > 0) {
    return divide_up(*tasks, *per_node);
  }
  // Several tasks, or a job-wide GPU count, may be spread over any number of nodes.
  const bool may_spread = tasks || request.gpus_per_job.unknown() || gpus_counted_per(asks, GpuAsk::Per::job) > 1;
  return may_spread ? std::nullopt : MaybeCount(1);
}

MaybeCount fixed_task_count(const Request& request, MaybeCount nodes, MaybeCount gpus) {
  if (request.tasks.given()) return known_count(request.tasks);
  if (request.tasks_per_node.given()) return product(nodes, known_count(request.tasks_per_node));
  if (request.tasks_per_gpu.given()) return product(gpus, known_count(request.tasks_per_gpu));
  const bool derived = request.tasks_per_socket.given() || request.tasks_per_core.given() ||
                       request.sockets_per_node.given() || request.cores_per_socket.given() ||
                       (request.gpus_per_task.given() && request.gpus_per_job.given());
  return derived ? std::nullopt : nodes;
}

MaybeCount fixed_memory_per_node(const Request& request, const Shape& shape) {
  MaybeCount memory;
  if (request.memory_per_node.given()) {
    memory = known_count(request.memory_per_node);
  } else if (request.exclusive.absent()) {
    memory = request.memory_per_gpu.given() ? product(known_count(request.memory_per_gpu), shape.gpus_per_node)
                                            : product(known_count(request.memory_per_cpu), shape.cpus_per_node);
  }
  return memory > 0 ? memory : std::nullopt;
}

}  // namespace

std::vector<GpuAsk> gpu_asks(const Request& request) {
  std::vector<GpuAsk> asks;
  const auto collect = [&](const Value<ResourceList>& list, GpuAsk::Per per) {
    if (!list.known()) return;
    for (const ResourceAsk& item : *list.known()) {
      if (item.name == "gpu" && item.count > 0) asks.push_back({per, &item, list.origin()});
    }
  };
  // The releases that accept both options let --gres win.
  collect(request.gres, GpuAsk::Per::node);
  if (asks.empty()) collect(request.gpus_per_node, GpuAsk::Per::node);
  collect(request.gpus_per_job, GpuAsk::Per::job);
  collect(request.gpus_per_socket, GpuAsk::Per::socket);
  collect(request.gpus_per_task, GpuAsk::Per::task);
  return asks;
}

std::optional<bool> asks_for_gpus(const Request& request) {
  if (!gpu_asks(request).empty()) return true;
  const bool unknown = request.gres.unknown() || request.gpus_per_node.unknown() || request.gpus_per_job.unknown() ||
                       request.gpus_per_socket.unknown() || request.gpus_per_task.unknown();
  return unknown ? std::nullopt : std::optional(false);
}

const Value<MiB>& memory_option(const Request& request) {
  if (request.memory_per_node.given()) return request.memory_per_node;
  return request.memory_per_gpu.given() ? request.memory_per_gpu : request.memory_per_cpu;
}

Shape shape_of(const Request& request) {
  const auto asks = gpu_asks(request);
  Shape shape{.nodes = fixed_node_count(request, asks)};

  shape.gpus_per_node = asks_for_gpus(request) == false ? 0 : gpus_counted_per(asks, GpuAsk::Per::node);
  shape.gpus = shape.gpus_per_node == 0 ? 0 : gpus_counted_per(asks, GpuAsk::Per::job);
  if (!shape.gpus) shape.gpus = product(shape.gpus_per_node, shape.nodes);

  shape.tasks = fixed_task_count(request, shape.nodes, shape.gpus);
  // Without a limit per node, tasks are shared out evenly only when each node gets one.
  if (shape.nodes == 1 || shape.tasks == shape.nodes || request.tasks_per_gpu.given()) {
    shape.tasks_per_node = exact_share(shape.tasks, shape.nodes);
  } else if (request.tasks.absent() || exact_share(shape.tasks, shape.nodes) == known_count(request.tasks_per_node)) {
    shape.tasks_per_node = known_count(request.tasks_per_node);
  }

  const MaybeCount gpus_per_task = gpus_counted_per(asks, GpuAsk::Per::task);
  if (!shape.gpus) shape.gpus = product(gpus_per_task, shape.tasks);
  if (!shape.gpus_per_node) {
    shape.gpus_per_node = shape.nodes == 1 ? shape.gpus : product(gpus_per_task, shape.tasks_per_node);
  }

  if (request.cpus_per_gpu.given()) {
    shape.cpus_per_node = product(known_count(request.cpus_per_gpu), shape.gpus_per_node);
  } else {
    shape.cpus_per_task = request.cpus_per_task.or_default(1);
    shape.cpus_per_node = product(shape.cpus_per_task, shape.tasks_per_node);
  }
  if (shape.cpus_per_node && request.min_cpus_per_node.given()) {
    const MaybeCount least = known_count(request.min_cpus_per_node);
    shape.cpus_per_node = least ? std::max(shape.cpus_per_node, least) : std::nullopt;
  }
  shape.memory_per_node = fixed_memory_per_node(request, shape);
  return shape;
}

}  // namespace sbatchlint
