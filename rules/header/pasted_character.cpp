#include "rules/header/problems.h"

namespace sbatchlint::rules::pasted_character {
namespace {

void check(const Job& job, Findings& out) {
  report_problems(job, HeaderProblem::Kind::pasted_character, out, Outcome::fails);
}

}  // namespace

extern const Rule rule{.name = "pasted-character",
                       .severity = Severity::error,
                       .outcome = Outcome::rejected,
                       .check = check,
                       .needs = Needs::one_option};

}  // namespace sbatchlint::rules::pasted_character
