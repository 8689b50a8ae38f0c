#include "rules/header/problems.h"

namespace sbatchlint::rules::gpu_counts_disagree {
namespace {

void check(const Job& job, Findings& out) { report_problems(job, HeaderProblem::Kind::gpu_counts, out); }

}  // namespace

extern const Rule rule{
    .name = "gpu-counts-disagree", .severity = Severity::error, .outcome = Outcome::rejected, .check = check};

}  // namespace sbatchlint::rules::gpu_counts_disagree
