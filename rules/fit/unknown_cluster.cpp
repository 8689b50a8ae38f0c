#include "rules/fit/names.h"

namespace sbatchlint::rules::unknown_cluster {
namespace {

using namespace fit;

void check(const Job& job, Findings& out) { report_unknown_names(job, out, Kind::unknown_subcluster); }

}  // namespace

extern const Rule rule{
    .name = "unknown-cluster", .severity = Severity::error, .outcome = Outcome::rejected, .check = check};

}  // namespace sbatchlint::rules::unknown_cluster
