#include "rules/header/problems.h"

namespace sbatchlint::rules::single_dash_option {
namespace {

void check(const Job& job, Findings& out) { report_problems(job, HeaderProblem::Kind::single_dash, out); }

}  // namespace

extern const Rule rule{.name = "single-dash-option",
                       .severity = Severity::error,
                       .outcome = Outcome::rejected,
                       .check = check,
                       .needs = Needs::one_option};

}  // namespace sbatchlint::rules::single_dash_option
