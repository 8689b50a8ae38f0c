#include "linter/advise/card_fit.h"
#include "rules/memory/cards.h"

namespace sbatchlint::rules::gpu_oversized {
namespace {

void check(const Job& job, Findings& out) {
  const MiB* need = job.gpu_memory_need.known();
  if (!need || !job.cluster) return;
  const auto cards = cards_by_memory(job);
  if (cards.empty()) return;
  const auto smaller = offers_of(job, advise::much_smaller_cards(*job.cluster, *need, *cards.front()->memory),
                                 shape_of(job.request()).gpus.value_or(1));
  if (smaller.empty()) return;

  Finding& finding = out.add(job.placement().gpu_choice, "the job needs {} of GPU memory, but asks for {}",
                             size_in_words(*need), cards_in_words(cards));
  finding.also(job.gpu_memory_need.span(), "the need is stated here")
      .leads_to("the job will hold a card that larger jobs cannot do without, and may wait longer for it");
  advise_other_card(job, smaller, finding);
}

}  // namespace

extern const Rule rule{
    .name = "gpu-oversized", .severity = Severity::warning, .outcome = Outcome::wasteful, .check = check};

}  // namespace sbatchlint::rules::gpu_oversized
