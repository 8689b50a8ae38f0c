#include <algorithm>
#include <array>

#include "linter/model/rule.h"
#include "rules/site/policy.h"

namespace sbatchlint::rules::over_resource_limit {
namespace {

// The least of a resource that the job can hold, and the option that asks for it.
struct Total {
  Count amount = 0;
  Span span;
};

Count known_or(const Value<Count>& value, Count fallback) { return value.known() ? *value.known() : fallback; }

Total least_nodes(const Request& request) {
  const NodeRange* range = request.nodes.known();
  // Slurm lowers the node count to the number of tasks.
  const Count least = range && !request.tasks.unknown() ? std::min(range->min, known_or(request.tasks, range->min)) : 1;
  return {shape_of(request).nodes.value_or(least), request.nodes.given() ? request.nodes.span() : request.tasks.span()};
}

Total least_gpus(const Request& request) {
  const auto asks = gpu_asks(request);
  if (asks.empty()) return {};
  const Shape shape = shape_of(request);
  return {shape.gpus.value_or(times(shape.gpus_per_node.value_or(1), least_nodes(request).amount)),
          asks.front().origin.span};
}

Total least_cpus(const Request& request) {
  if (request.cpus_per_gpu.given()) {
    return {times(known_or(request.cpus_per_gpu, 1), least_gpus(request).amount), request.cpus_per_gpu.span()};
  }
  if (request.overcommit.given()) return {};
  const Shape shape = shape_of(request);
  const Count cpus = times(shape.tasks.value_or(1), shape.cpus_per_task.value_or(1));
  for (const Value<Count>* option : {&request.tasks, &request.tasks_per_node, &request.cpus_per_task}) {
    if (known_or(*option, 1) > 1) return {cpus, option->span()};
  }
  return {cpus, request.nodes.span()};
}

Total least_memory(const Request& request) {
  const auto scaled = [](const Value<MiB>& size, const Total& units) {
    return Total{times(known_or(size, 0), units.amount), size.span()};
  };
  if (request.memory_per_node.given()) return scaled(request.memory_per_node, least_nodes(request));
  if (request.memory_per_gpu.given()) return scaled(request.memory_per_gpu, least_gpus(request));
  return scaled(request.memory_per_cpu, least_cpus(request));
}

struct Resource {
  site::Cap cap;
  Total (*least)(const Request&);
  std::string (*in_words)(Count);
};

constexpr std::array<Resource, 4> resources{{
    {{"nodes", &Limits::nodes}, least_nodes, [](Count count) { return count_of(count, "node"); }},
    {{"gpus", &Limits::gpus}, least_gpus, [](Count count) { return count_of(count, "GPU"); }},
    {{"cpus", &Limits::cpus}, least_cpus, [](Count count) { return count_of(count, "core"); }},
    {{"memory", &Limits::memory}, least_memory, [](MiB size) { return size_in_words(size) + " of memory"; }},
}};

void check_component(const Cluster& cluster, const Request& request, const Placement& placement, Findings& out) {
  for (const Resource& resource : resources) {
    const Limits* limits = site::binding_limits(resource.cap, cluster, request, placement);
    if (!limits) continue;
    const Count most = (limits->*resource.cap.amount).value_or(0);
    const Total total = resource.least(request);
    if (total.amount <= most) continue;

    Finding& finding = out.add(total.span, "this job needs {}, but {} allows {} {}", resource.in_words(total.amount),
                               cluster.name, resource.in_words(most), site::reach_in_words(*limits, cluster, placement))
                           .advise("ask for at most {} in all", resource.in_words(most));
    const Total nodes = least_nodes(request);
    const bool counts_nodes = resource.cap.amount == &Limits::nodes;
    if (nodes.amount > 1 && nodes.span != total.span) finding.also(nodes.span, "over {} nodes", nodes.amount);
    site::set_outcome(finding, limits->refuses);
    if (limits->reported.covers(resource.cap.key)) finding.at_most(Severity::warning);
    if (counts_nodes) return;  // fewer nodes lower every other total too
  }
}

void check(const Job& job, Findings& out) {
  if (!job.cluster || job.cluster->limits.empty()) return;
  for (std::size_t index = 0; index < job.placements.size(); ++index) {
    // A job that fits no node has to change anyway, and that finding says how.
    if (!job.placements[index].may_run()) continue;
    check_component(*job.cluster, job.header.components[index], job.placements[index], out);
  }
}

}  // namespace

extern const Rule rule{
    .name = "over-resource-limit", .severity = Severity::error, .outcome = Outcome::never_starts, .check = check};

}  // namespace sbatchlint::rules::over_resource_limit
