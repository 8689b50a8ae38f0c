#include "rules/header/problems.h"

namespace sbatchlint::rules::conflicting_options {
namespace {

void check(const Job& job, Findings& out) { report_problems(job, HeaderProblem::Kind::conflict, out); }

}  // namespace

extern const Rule rule{.name = "conflicting-options",
                       .severity = Severity::error,
                       .outcome = Outcome::rejected,
                       .check = check,
                       .needs = Needs::one_option};

}  // namespace sbatchlint::rules::conflicting_options
