#include "rules/header/problems.h"

namespace sbatchlint::rules::unknown_option {
namespace {

void check(const Job& job, Findings& out) { report_problems(job, HeaderProblem::Kind::unknown_option, out); }

}  // namespace

extern const Rule rule{.name = "unknown-option",
                       .severity = Severity::error,
                       .outcome = Outcome::rejected,
                       .check = check,
                       .needs = Needs::one_option};

}  // namespace sbatchlint::rules::unknown_option
