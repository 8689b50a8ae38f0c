#include "linter/advise/card_fit.h"
#include "rules/usage/wording.h"

namespace sbatchlint::rules::cpus_under_requested {
namespace {

void check(const Job& job, Findings& out) {
  const Resizings all = resize(job);
  const Resizing& cpus = all.cpus;
  if (cpus.use != Use::high) return;

  Finding& finding = out.add(place_of(job, cpus), "{} kept {:.1f} CPUs busy on average, but the script asks for {}",
                             run_in_words(job, cpus.peak), static_cast<double>(cpus.peak.amount) / 100, cpus.asked());
  finding.leads_to("the job will run more slowly than that run did, and hold its other resources for longer");
  advise_resizing(job, all, cpus, strf("the average plus {}%, rounded up", advise::headroom_percent), finding);
}

}  // namespace

extern const Rule rule{
    .name = "cpus-under-requested", .severity = Severity::note, .outcome = Outcome::wasteful, .check = check};

}  // namespace sbatchlint::rules::cpus_under_requested
