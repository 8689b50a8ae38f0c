#include "rules/header/problems.h"

namespace sbatchlint::rules::stray_text {
namespace {

void check(const Job& job, Findings& out) { report_problems(job, HeaderProblem::Kind::stray_text, out); }

}  // namespace

extern const Rule rule{.name = "stray-text",
                       .severity = Severity::error,
                       .outcome = Outcome::rejected,
                       .check = check,
                       .needs = Needs::directives};

}  // namespace sbatchlint::rules::stray_text
