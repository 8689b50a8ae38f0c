#include "rules/header/problems.h"

namespace sbatchlint::rules::binary_file {
namespace {

void check(const Job& job, Findings& out) { report_problems(job, HeaderProblem::Kind::binary_file, out); }

}  // namespace

extern const Rule rule{.name = "binary-file",
                       .severity = Severity::error,
                       .outcome = Outcome::rejected,
                       .check = check,
                       .needs = Needs::directives};

}  // namespace sbatchlint::rules::binary_file
