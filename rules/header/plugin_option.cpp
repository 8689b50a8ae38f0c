#include "rules/header/problems.h"

namespace sbatchlint::rules::plugin_option {
namespace {

void check(const Job& job, Findings& out) { report_problems(job, HeaderProblem::Kind::plugin_option, out); }

}  // namespace

extern const Rule rule{
    .name = "plugin-option", .severity = Severity::note, .outcome = Outcome::rejected, .check = check};

}  // namespace sbatchlint::rules::plugin_option
