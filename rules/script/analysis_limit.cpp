#include "linter/model/rule.h"

namespace sbatchlint::rules::analysis_limit {
namespace {

void check(const Job& job, Findings& out) {
  if (!job.body.limit) return;
  out.add(job.body.limit->span, "the commands were not all checked, because {}", job.body.limit->reason)
      .leads_to("the directives were checked, but a fault in the commands may have been missed")
      .advise("move data and generated code into files of their own, and keep the job script short");
}

}  // namespace

extern const Rule rule{
    .name = "analysis-limit", .severity = Severity::warning, .outcome = Outcome::ignored, .check = check};

}  // namespace sbatchlint::rules::analysis_limit
