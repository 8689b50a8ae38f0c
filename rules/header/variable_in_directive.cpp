#include "rules/header/problems.h"

namespace sbatchlint::rules::variable_in_directive {
namespace {

void check(const Job& job, Findings& out) { report_problems(job, HeaderProblem::Kind::variable, out, Outcome::fails); }

}  // namespace

extern const Rule rule{.name = "variable-in-directive",
                       .severity = Severity::error,
                       .outcome = Outcome::fails,
                       .check = check,
                       .needs = Needs::directives};

}  // namespace sbatchlint::rules::variable_in_directive
