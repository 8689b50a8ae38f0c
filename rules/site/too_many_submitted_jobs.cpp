#include "linter/model/rule.h"
#include "rules/site/policy.h"

namespace sbatchlint::rules::too_many_submitted_jobs {
namespace {

void check(const Job& job, Findings& out) {
  const ArrayRange* array = job.request().array.known();
  if (!job.cluster || !array) return;
  const site::Cap cap{"submitted_jobs", &Limits::submitted_jobs};
  const Limits* limits = site::binding_limits(cap, *job.cluster, job.request(), job.placement());
  if (!limits) return;
  const Count most = limits->submitted_jobs.value_or(0);
  if (array->task_count <= most) return;

  Finding& finding =
      out.add(job.request().array.span(), "this array is {}, but {} allows {} {}", count_of(array->task_count, "job"),
              job.cluster->name, count_of(most, "submitted job"),
              site::reach_in_words(*limits, *job.cluster, job.placement()))
          .advise("let each task work through several inputs, or submit at most {} at a time{}", count_of(most, "task"),
                  array->running_limit ? "; the number after % limits only how many run at once" : "");
  if (limits->reported.covers(cap.key)) finding.at_most(Severity::warning);
}

}  // namespace

extern const Rule rule{
    .name = "too-many-submitted-jobs", .severity = Severity::error, .outcome = Outcome::rejected, .check = check};

}  // namespace sbatchlint::rules::too_many_submitted_jobs
