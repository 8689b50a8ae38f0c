#include "rules/header/problems.h"

namespace sbatchlint::rules::crlf {
namespace {

void check(const Job& job, Findings& out) { report_problems(job, HeaderProblem::Kind::line_ends, out, Outcome::fails); }

}  // namespace

extern const Rule rule{.name = "crlf",
                       .severity = Severity::error,
                       .outcome = Outcome::rejected,
                       .check = check,
                       .needs = Needs::directives};

}  // namespace sbatchlint::rules::crlf
