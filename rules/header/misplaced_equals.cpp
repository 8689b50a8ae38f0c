#include "rules/header/problems.h"

namespace sbatchlint::rules::misplaced_equals {
namespace {

void check(const Job& job, Findings& out) {
  report_problems(job, HeaderProblem::Kind::misplaced_equals, out, Outcome::fails);
}

}  // namespace

extern const Rule rule{.name = "misplaced-equals",
                       .severity = Severity::error,
                       .outcome = Outcome::rejected,
                       .check = check,
                       .needs = Needs::directives};

}  // namespace sbatchlint::rules::misplaced_equals
