#include "linter/engine/analyse.h"

#include <algorithm>
#include <tuple>

#include "linter/advise/usage/evidence.h"
#include "linter/cluster/place.h"
#include "linter/cuda/find_builds.h"
#include "linter/engine/annotations.h"
#include "linter/shell/read_body.h"
#include "linter/slurm/read_header.h"

namespace sbatchlint {
namespace {

Value<MiB> gpu_memory_need(const std::vector<Annotation>& annotations, const Context& context) {
  if (context.gpu_memory) return {*context.gpu_memory, {.kind = Origin::Kind::command_line, .option = "--gpu-memory"}};
  const Annotation* comment = find_annotation(annotations, "gpu-memory");
  if (!comment) return {};
  const Origin origin{Origin::Kind::directive, "gpu-memory", comment->span, comment->span};
  const auto size = parse_size(comment->value);
  return size > 0 ? Value<MiB>(*size, origin) : Value<MiB>::unknown_at(origin);
}

Finding merged_into(Finding one, const std::vector<Finding>& all) {
  const auto gravity = [](const Finding& finding) {
    return std::pair(finding.outcome == Outcome::rejected, finding.severity);
  };
  const Finding& gravest = *std::ranges::max_element(all, {}, gravity);
  if (gravest.outcome != Outcome::rejected) return one;
  one.outcome = Outcome::rejected;
  one.severity = std::max(one.severity, gravest.severity);
  one.message += strf(", and refuses it: {}", gravest.message);
  one.consequence = gravest.consequence;
  if (gravest.span != one.span) one.related.insert(one.related.begin(), {gravest.span, "this is refused"});
  std::erase_if(one.related, [](const Label& label) { return label.span.empty(); });
  return one;
}

}  // namespace

Job analyse(Source source, const Context& context) {
  Job job{.source = std::move(source), .catalogue = context.catalogue, .cluster = context.cluster};
  job.annotations = read_annotations(job.source);
  job.gpu_memory_need = gpu_memory_need(job.annotations, context);
  job.header = slurm::read_header(job.source, job.cluster, context.submit_arguments);
  job.placements = cluster::place(job.header, job.cluster, *job.catalogue);
  // An LSF script gets one note, so its body stays unread.
  job.body = job.header.scheduler == Scheduler::lsf ? Body{} : shell::read_body(job.source, job.header);
  job.body.complete &= job.header.scheduler != Scheduler::lsf;
  job.cuda = cuda::find_builds(job);
  job.usage = context.usage;
  if (job.usage && job.gpu_memory_need.absent()) job.gpu_memory_need = advise::measured_gpu_need(job);
  return job;
}

std::vector<Finding> run_rules(const Job& job, std::span<const RuleEntry> rules) {
  std::vector<Finding> found;
  for (const RuleEntry& entry : rules) {
    Findings out(*entry.rule, found);
    entry.rule->check(job, out);
  }
  const auto key = [](const Finding& finding) { return std::tie(finding.span.begin, finding.rule, finding.message); };
  std::stable_sort(found.begin(), found.end(), [&](const Finding& a, const Finding& b) { return key(a) < key(b); });
  // A function's commands are seen at each call, and a directive in each component that inherits it.
  found.erase(
      std::unique(found.begin(), found.end(), [&](const Finding& a, const Finding& b) { return key(a) == key(b); }),
      found.end());
  const auto only = std::ranges::find(found, true, &Finding::stands_for_all);
  if (only != found.end()) return {merged_into(*only, found)};
  return found;
}

}  // namespace sbatchlint
