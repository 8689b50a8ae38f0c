#include "rules/header/problems.h"

namespace sbatchlint::rules::malformed_gres {
namespace {

void check(const Job& job, Findings& out) { report_problems(job, HeaderProblem::Kind::bad_gres, out); }

}  // namespace

extern const Rule rule{.name = "malformed-gres",
                       .severity = Severity::error,
                       .outcome = Outcome::rejected,
                       .check = check,
                       .needs = Needs::one_option};

}  // namespace sbatchlint::rules::malformed_gres
