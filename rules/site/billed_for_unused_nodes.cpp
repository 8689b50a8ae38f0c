#include "linter/model/rule.h"

namespace sbatchlint::rules::billed_for_unused_nodes {
namespace {

void check(const Job& job, Findings& out) {
  const Request& request = job.request();
  const Placement& placement = job.placement();
  if (placement.partitions.size() != 1 || !placement.may_run() || !request.complete) return;
  const Partition& partition = *placement.partitions.front();
  if (!partition.min_billed_nodes) return;
  const std::optional<Count> nodes = shape_of(request).nodes;
  const Count least = *partition.min_billed_nodes;
  if (!nodes || *nodes >= least) return;

  const Span sent = request.partitions.given() ? request.partitions.span() : request.clusters.span();
  out.add(request.nodes.given() ? request.nodes.span() : sent,
          "the job asks for {}, but partition {} bills at least {}", count_of(*nodes, "node"), partition.name, least)
      .leads_to("the job will run, and be charged for nodes that it does not use")
      .advise("spread the work over --nodes={}, or use a partition for smaller jobs", least);
}

}  // namespace

extern const Rule rule{
    .name = "billed-for-unused-nodes", .severity = Severity::warning, .outcome = Outcome::wasteful, .check = check};

}  // namespace sbatchlint::rules::billed_for_unused_nodes
