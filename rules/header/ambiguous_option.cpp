#include "rules/header/problems.h"

namespace sbatchlint::rules::ambiguous_option {
namespace {

void check(const Job& job, Findings& out) { report_problems(job, HeaderProblem::Kind::ambiguous_option, out); }

}  // namespace

extern const Rule rule{.name = "ambiguous-option",
                       .severity = Severity::error,
                       .outcome = Outcome::rejected,
                       .check = check,
                       .needs = Needs::one_option};

}  // namespace sbatchlint::rules::ambiguous_option
