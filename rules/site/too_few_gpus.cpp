#include <algorithm>

#include "linter/model/rule.h"
#include "linter/model/spelling.h"
#include "rules/site/policy.h"

namespace sbatchlint::rules::too_few_gpus {
namespace {

void check_component(const Cluster& cluster, const Request& request, const Placement& placement, Findings& out) {
  const Terms& terms = terms_of(cluster.scheduler);
  const std::optional<Count> gpus = shape_of(request).gpus_per_node;
  if (!gpus || !request.complete) return;
  for (const Limits& limits : cluster.limits) {
    const Count least = limits.min_gpus_per_node.value_or(0);
    if (*gpus >= least || !site::holds_for(limits.partitions, cluster, placement)) continue;
    if (!limits.qos.empty() && !(request.qos.known() && contains(limits.qos, *request.qos.known()))) continue;

    const std::vector<GpuAsk> asks = gpu_asks(request);
    const std::string place = placement.partitions.empty()
                                  ? cluster.name
                                  : strf("{} {}", terms.partition, placement.partitions.front()->name);
    Finding& finding = out.add(asks.empty() ? request.partitions.span() : asks.front().origin.span,
                               "the job asks for {} a node, but {} takes only jobs of {} or more",
                               count_of(*gpus, "GPU"), place, least)
                           .advise("use {}{}, or a {} for smaller jobs", terms.gpu_count, least, terms.partition);
    if (!asks.empty()) finding.also(request.partitions.span(), "the job is sent here");
    site::set_outcome(finding, limits.refuses);
    if (limits.reported.covers("min_gpus_per_node")) finding.at_most(Severity::warning);
    return;
  }
}

void check(const Job& job, Findings& out) {
  if (!job.cluster || job.cluster->limits.empty() || job.header.scheduler != job.cluster->scheduler) return;
  for (std::size_t index = 0; index < job.placements.size(); ++index) {
    check_component(*job.cluster, job.header.components[index], job.placements[index], out);
  }
}

}  // namespace

extern const Rule rule{
    .name = "too-few-gpus", .severity = Severity::error, .outcome = Outcome::never_starts, .check = check};

}  // namespace sbatchlint::rules::too_few_gpus
