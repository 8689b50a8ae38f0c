#include "rules/header/problems.h"

namespace sbatchlint::rules::unfilled_template {
namespace {

void check(const Job& job, Findings& out) {
  report_problems(job, HeaderProblem::Kind::placeholder, out, Outcome::fails);
}

}  // namespace

extern const Rule rule{.name = "unfilled-template",
                       .severity = Severity::error,
                       .outcome = Outcome::rejected,
                       .check = check,
                       .needs = Needs::directives};

}  // namespace sbatchlint::rules::unfilled_template
