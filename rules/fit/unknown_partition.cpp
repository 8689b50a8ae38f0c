#include "rules/fit/names.h"

namespace sbatchlint::rules::unknown_partition {
namespace {

using namespace fit;

void check(const Job& job, Findings& out) { report_unknown_names(job, out, Kind::unknown_partition); }

}  // namespace

extern const Rule rule{.name = "unknown-partition",
                       .severity = Severity::error,
                       .outcome = Outcome::rejected,
                       .check = check,
                       .needs = Needs::one_option};

}  // namespace sbatchlint::rules::unknown_partition
