#include "rules/header/problems.h"

namespace sbatchlint::rules::directive_after_command {
namespace {

void check(const Job& job, Findings& out) { report_problems(job, HeaderProblem::Kind::late_directive, out); }

}  // namespace

extern const Rule rule{.name = "directive-after-command",
                       .severity = Severity::error,
                       .outcome = Outcome::ignored,
                       .check = check,
                       .needs = Needs::directives};

}  // namespace sbatchlint::rules::directive_after_command
