#include "rules/header/problems.h"

namespace sbatchlint::rules::missing_value {
namespace {

void check(const Job& job, Findings& out) { report_problems(job, HeaderProblem::Kind::missing_value, out); }

}  // namespace

extern const Rule rule{.name = "missing-value",
                       .severity = Severity::error,
                       .outcome = Outcome::rejected,
                       .check = check,
                       .needs = Needs::directives};

}  // namespace sbatchlint::rules::missing_value
