#include "rules/fit/names.h"

namespace sbatchlint::rules::unknown_gres {
namespace {

using namespace fit;

void check(const Job& job, Findings& out) { report_unknown_names(job, out, Kind::unknown_resource); }

}  // namespace

extern const Rule rule{
    .name = "unknown-gres", .severity = Severity::error, .outcome = Outcome::rejected, .check = check};

}  // namespace sbatchlint::rules::unknown_gres
