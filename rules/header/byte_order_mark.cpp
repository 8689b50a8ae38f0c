#include "rules/header/problems.h"

namespace sbatchlint::rules::byte_order_mark {
namespace {

void check(const Job& job, Findings& out) { report_problems(job, HeaderProblem::Kind::byte_order_mark, out); }

}  // namespace

extern const Rule rule{.name = "byte-order-mark",
                       .severity = Severity::error,
                       .outcome = Outcome::rejected,
                       .check = check,
                       .needs = Needs::directives};

}  // namespace sbatchlint::rules::byte_order_mark
