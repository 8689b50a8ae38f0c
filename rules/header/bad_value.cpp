#include "rules/header/problems.h"

namespace sbatchlint::rules::bad_value {
namespace {

void check(const Job& job, Findings& out) { report_problems(job, HeaderProblem::Kind::bad_value, out); }

}  // namespace

extern const Rule rule{.name = "bad-value",
                       .severity = Severity::error,
                       .outcome = Outcome::rejected,
                       .check = check,
                       .needs = Needs::one_option};

}  // namespace sbatchlint::rules::bad_value
