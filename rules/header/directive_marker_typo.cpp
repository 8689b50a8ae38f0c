#include "rules/header/problems.h"

namespace sbatchlint::rules::directive_marker_typo {
namespace {

void check(const Job& job, Findings& out) { report_problems(job, HeaderProblem::Kind::marker, out); }

}  // namespace

extern const Rule rule{.name = "directive-marker-typo",
                       .severity = Severity::warning,
                       .outcome = Outcome::ignored,
                       .check = check,
                       .needs = Needs::directives};

}  // namespace sbatchlint::rules::directive_marker_typo
