#include "rules/header/problems.h"

namespace sbatchlint::rules::shebang {
namespace {

void check(const Job& job, Findings& out) { report_problems(job, HeaderProblem::Kind::shebang, out); }

}  // namespace

extern const Rule rule{.name = "shebang",
                       .severity = Severity::error,
                       .outcome = Outcome::rejected,
                       .check = check,
                       .needs = Needs::directives};

}  // namespace sbatchlint::rules::shebang
