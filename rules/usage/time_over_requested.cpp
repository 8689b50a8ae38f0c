#include "rules/usage/wording.h"

namespace sbatchlint::rules::time_over_requested {
namespace {

void check(const Job& job, Findings& out) {
  const Resizings all = resize(job);
  const Resizing& time = all.time;
  if (time.use != Use::low) return;

  Finding& finding = out.add(place_of(job, time), "{} took {}, but the script asks for {}",
                             run_in_words(job, time.peak), time_in_words(time.peak.amount), time_in_words(time.value));
  finding.leads_to("the job may wait longer, as the scheduler cannot start it in a short gap between other jobs");
  advise_resizing(
      job, all, time,
      strf("{}; it reserves {} less", margin_in_words(time.peak), time_in_words(time.value - time.new_value)), finding);
}

}  // namespace

extern const Rule rule{
    .name = "time-over-requested", .severity = Severity::warning, .outcome = Outcome::wasteful, .check = check};

}  // namespace sbatchlint::rules::time_over_requested
