#include "rules/fit/names.h"

namespace sbatchlint::rules::wrong_letter_case {
namespace {

using namespace fit;

void check(const Job& job, Findings& out) {
  for (const Case& at : cases_of(job, {Kind::unknown_partition, Kind::unknown_gpu_type, Kind::unknown_feature})) {
    const std::optional<std::string> right = in_right_case(at);
    if (!right) continue;
    report_name(out, at,
                strf("the {} '{}' is spelt '{}' here, and letter case matters", noun_for(at), at.obstacle.name, *right),
                "write " + *right, right);
  }
}

}  // namespace

extern const Rule rule{.name = "wrong-letter-case",
                       .severity = Severity::error,
                       .outcome = Outcome::rejected,
                       .check = check,
                       .needs = Needs::one_option};

}  // namespace sbatchlint::rules::wrong_letter_case
