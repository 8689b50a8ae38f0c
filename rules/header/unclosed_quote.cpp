#include "rules/header/problems.h"

namespace sbatchlint::rules::unclosed_quote {
namespace {

void check(const Job& job, Findings& out) { report_problems(job, HeaderProblem::Kind::unclosed_quote, out); }

}  // namespace

extern const Rule rule{.name = "unclosed-quote",
                       .severity = Severity::error,
                       .outcome = Outcome::rejected,
                       .check = check,
                       .needs = Needs::directives};

}  // namespace sbatchlint::rules::unclosed_quote
