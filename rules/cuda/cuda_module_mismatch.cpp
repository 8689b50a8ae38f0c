#include <algorithm>

#include "linter/model/rule.h"
#include "rules/cuda/cards.h"

namespace sbatchlint::rules::cuda_module_mismatch {
namespace {

using Basis = ToolkitChoice::Basis;

std::vector<const Toolkit*> toolkits_serving(const Catalogue& catalogue, const CudaCards& cards) {
  std::vector<const Toolkit*> able;
  for (const Toolkit& toolkit : catalogue.toolkits) {
    const auto served = [&](const GpuModel* card) { return toolkit.serves(*card->compute_capability); };
    if (std::ranges::all_of(cards, served)) able.push_back(&toolkit);
  }
  return able;
}

CudaCards unserved_cards(const Job& job, const ToolkitChoice& choice) {
  CudaCards cards = cuda_cards(job);
  std::erase_if(cards, [&](const GpuModel* card) {
    return toolkits_serving(*job.catalogue, {card}).empty() ||
           std::ranges::any_of(choice.candidates,
                               [&](const Toolkit* toolkit) { return toolkit->serves(*card->compute_capability); });
  });
  return cards;
}

// What a build's own flags lead to is for the other rules to say.
bool decides_for_itself(const Job& job, const Build& build) {
  return build.target_source != Build::TargetSource::toolkit_default || build.refusal || outruns_driver(job, build) ||
         std::ranges::any_of(cuda_cards(job),
                             [&](const GpuModel* card) { return !build.may_run_on(*card->compute_capability); });
}

void report(const Job& job, const ToolkitUse& use, const CudaCards& failing, Findings& out) {
  const ToolkitChoice& toolkit = use.toolkit;
  const bool everywhere = is_every_card(job, failing);
  const bool by_default = toolkit.basis == Basis::site_default;
  const std::vector<const Toolkit*> able = toolkits_serving(*job.catalogue, failing);
  if (able.empty() || (!everywhere && (by_default || !job.cluster))) return;
  const bool too_old = able.front()->release > toolkit.candidates.back()->release;
  Finding& finding =
      out.add(toolkit.span, "CUDA {} is too {} for {}", toolkit.version, too_old ? "old" : "new",
              job_cards_in_words(failing, "and", everywhere))
          .labelled("CUDA {}{}", toolkit.version, by_default ? " by default" : "")
          .leads_to("programs that use this toolkit have no machine code for the card, and {}{}",
                    too_old ? "fail unless they carry PTX" : "fail",
                    use.only_self_contained ? "; PyTorch from pip or conda brings its own CUDA instead" : "")
          .advise("load {} (`module avail cuda` lists the versions), or ask for another type of GPU",
                  toolkits_in_words(able, toolkit));
  point_at_card_choice(job, failing, everywhere, finding);
  if (toolkit.basis == Basis::overridable || use.only_self_contained) finding.at_most(Severity::warning);
  if (by_default || !everywhere || !job.cuda.builds.empty()) finding.at_most(Severity::note);
}

void check(const Job& job, Findings& out) {
  if (job.placements.size() != 1) return;
  if (std::ranges::any_of(job.cuda.builds, [&](const Build& build) { return decides_for_itself(job, build); })) return;
  for (const ToolkitUse& use : job.cuda.toolkits) {
    if (use.only_self_contained && job.cuda.wheel) continue;
    if (const CudaCards failing = unserved_cards(job, use.toolkit); !failing.empty()) report(job, use, failing, out);
  }
}

}  // namespace

extern const Rule rule{
    .name = "cuda-module-mismatch", .severity = Severity::error, .outcome = Outcome::fails, .check = check};

}  // namespace sbatchlint::rules::cuda_module_mismatch
