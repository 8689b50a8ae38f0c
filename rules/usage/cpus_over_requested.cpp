#include "linter/advise/card_fit.h"
#include "rules/usage/wording.h"

namespace sbatchlint::rules::cpus_over_requested {
namespace {

void check(const Job& job, Findings& out) {
  const Resizings all = resize(job);
  const Resizing& cpus = all.cpus;
  if (cpus.use != Use::low) return;

  Finding& finding = report_busy_cpus(job, cpus, out);
  finding.leads_to("the job will wait for CPUs that stay idle, and keep them from other jobs");
  const std::string margin = cpus.new_value == 1 ? "enough for that average"
                                                 : strf("the average plus {}%, rounded up", advise::headroom_percent);
  advise_resizing(job, all, cpus, strf("{}; it frees {}", margin, count_of(cpus.asked() - cpus.advised(), "CPU")),
                  finding);
}

}  // namespace

extern const Rule rule{
    .name = "cpus-over-requested", .severity = Severity::warning, .outcome = Outcome::wasteful, .check = check};

}  // namespace sbatchlint::rules::cpus_over_requested
