#include "rules/usage/wording.h"

namespace sbatchlint::rules::idle_gpus {
namespace {

void check(const Job& job, Findings& out) {
  const Resizings all = resize(job);
  const Resizing& gpus = all.gpus;
  if (gpus.use != Use::low) return;

  Finding& finding = out.add(place_of(job, gpus), "nvidia-smi shows {} in use, but the script asks for {}",
                             count_of(gpus.peak.amount, "GPU"), gpus.value);
  finding.leads_to("the job will wait for cards that stay idle, and keep them from other jobs");
  advise_resizing(job, all, gpus,
                  strf("it frees {}; or make the program use every card", count_of(gpus.value - gpus.new_value, "GPU")),
                  finding);
}

}  // namespace

extern const Rule rule{
    .name = "idle-gpus", .severity = Severity::warning, .outcome = Outcome::wasteful, .check = check};

}  // namespace sbatchlint::rules::idle_gpus
