#include "rules/header/problems.h"

namespace sbatchlint::rules::plugin_option {
namespace {

void check(const Job& job, Findings& out) {
  // A script that goes on to use the container runtime is written for a site that has it.
  const bool uses_runtime = has(to_lower(job.source.text()), "shifter");
  for (const HeaderProblem& problem : job.header.problems) {
    if (problem.kind != HeaderProblem::Kind::plugin_option) continue;
    report_problem(problem, out).at_most(uses_runtime ? Severity::note : Severity::warning);
  }
}

}  // namespace

extern const Rule rule{.name = "plugin-option",
                       .severity = Severity::warning,
                       .outcome = Outcome::rejected,
                       .check = check,
                       .needs = Needs::directives};

}  // namespace sbatchlint::rules::plugin_option
