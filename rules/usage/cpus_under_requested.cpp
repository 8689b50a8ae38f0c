#include "linter/advise/card_fit.h"
#include "rules/usage/wording.h"

namespace sbatchlint::rules::cpus_under_requested {
namespace {

void check(const Job& job, Findings& out) {
  const Resizings all = resize(job);
  const Resizing& cpus = all.cpus;
  if (cpus.use != Use::high) return;

  Finding& finding = report_busy_cpus(job, cpus, out);
  finding.leads_to("the job will run more slowly than that run did, and hold its other resources for longer");
  advise_resizing(job, all, cpus, strf("the average plus {}%, rounded up", advise::headroom_percent), finding);
}

}  // namespace

extern const Rule rule{
    .name = "cpus-under-requested", .severity = Severity::note, .outcome = Outcome::wasteful, .check = check};

}  // namespace sbatchlint::rules::cpus_under_requested
