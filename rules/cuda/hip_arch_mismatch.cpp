#include <algorithm>

#include "linter/model/rule.h"
#include "rules/cuda/cards.h"
#include "rules/cuda/spelling.h"

namespace sbatchlint::rules::hip_arch_mismatch {
namespace {

// Every AMD card that the job may be given.
std::vector<const GpuModel*> amd_cards(const Job& job) {
  std::vector<const GpuModel*> cards;
  for (const GpuType& type : job.placement().gpus) {
    if (type.model && !type.model->gfx.empty()) add_unique(cards, type.model);
  }
  return cards;
}

void check(const Job& job, Findings& out) {
  if (job.cuda.builds.empty() || job.placements.size() != 1) return;
  std::vector<const GpuModel*> failing = amd_cards(job);
  std::vector<std::string> wanted;
  for (const GpuModel* card : failing) add_unique(wanted, card->gfx);
  // The script may be choosing between several builds.
  std::erase_if(failing, [&](const GpuModel* card) {
    return std::ranges::any_of(job.cuda.builds, [&](const Build& build) {
      return contains(build.gfx, card->gfx) || (build.gfx.empty() && !build.images);
    });
  });
  const bool everywhere = is_every_card(job, failing);
  if (failing.empty() || (!everywhere && !job.cluster)) return;
  for (const Build& build : job.cuda.builds) {
    if (build.gfx.empty() || build.use < Build::Use::possible) continue;
    const std::string flags = spell_gfx(build, wanted);
    Finding& finding =
        out.add(build.target_span(), "this program has no code for {}", job_cards_in_words(failing, "or", everywhere))
            .labelled("builds {}", list_in_words(build.gfx, "and"))
            .also(job.placement().gpu_choice, "needs {}", list_in_words(wanted, "or"))
            .leads_to("{}the job will start, then fail at its first kernel", everywhere ? "" : "on such a card ")
            .advise("use {}", flags);
    offer_targets(job, build, flags, finding);
    if (!everywhere || !build.always) finding.at_most(Severity::warning);
    weigh_reach(build, finding);
  }
}

}  // namespace

extern const Rule rule{
    .name = "hip-arch-mismatch", .severity = Severity::error, .outcome = Outcome::fails, .check = check};

}  // namespace sbatchlint::rules::hip_arch_mismatch
