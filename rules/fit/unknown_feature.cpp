#include "rules/fit/names.h"

namespace sbatchlint::rules::unknown_feature {
namespace {

using namespace fit;

void check(const Job& job, Findings& out) { report_unknown_names(job, out, Kind::unknown_feature); }

}  // namespace

extern const Rule rule{
    .name = "unknown-feature", .severity = Severity::error, .outcome = Outcome::rejected, .check = check};

}  // namespace sbatchlint::rules::unknown_feature
