#include <algorithm>
#include <map>

#include "linter/model/rule.h"
#include "rules/cuda/cards.h"

namespace sbatchlint::rules::torch_wheel_mismatch {
namespace {

bool runs_on(const Wheel& wheel, const GpuModel& card) {
  return std::ranges::any_of(wheel.images, [&](Target image) { return image.runs_on(*card.compute_capability); });
}

// Of the builds that serve every card in their latest release, the best kept up in the oldest major version of
// CUDA, which asks least of the driver.
const Wheel* wheel_for(const Catalogue& catalogue, const CudaCards& cards) {
  std::map<Release, const Wheel*> latest;
  for (const Wheel& wheel : catalogue.wheels) latest[wheel.toolkit] = &wheel;
  const Wheel* best = nullptr;
  for (const auto& entry : latest) {
    const Wheel* wheel = entry.second;
    const bool serves = std::ranges::all_of(cards, [&](const GpuModel* card) { return runs_on(*wheel, *card); });
    if (serves && (!best || (wheel->toolkit.first == best->toolkit.first && wheel->last_torch > best->last_torch)))
      best = wheel;
  }
  return best;
}

void advise_wheel(const Job& job, const WheelPin& pin, Finding& finding) {
  const Wheel* better = wheel_for(*job.catalogue, cuda_cards(job));
  if (!better) {
    finding.advise("ask for one type of GPU, and install a build that has code for it");
    return;
  }
  finding.advise("install a {0} build, such as torch {1}, with pip's --index-url https://download.pytorch.org/whl/{0}",
                 better->tag(), dotted(better->last_torch));
  const std::string tag = pin.candidates.front()->tag();
  std::string typed(job.source.text(pin.span));
  const std::size_t at = typed.rfind(tag);
  if (pin.names_release || at == std::string::npos) return;
  finding.fixed_by(Fix::Safety::unsafe, strf("replace {} with {}", tag, better->tag()),
                   {{pin.span, typed.replace(at, tag.size(), better->tag())}});
}

void check(const Job& job, Findings& out) {
  if (!job.cuda.wheel || !job.cuda.wheel->used || job.placements.size() != 1) return;
  const WheelPin& pin = *job.cuda.wheel;
  CudaCards failing = cuda_cards(job);
  std::erase_if(failing, [&](const GpuModel* card) {
    return std::ranges::any_of(pin.candidates, [&](const Wheel* wheel) { return runs_on(*wheel, *card); });
  });
  const bool everywhere = is_every_card(job, failing);
  if (failing.empty() || (!everywhere && !job.cluster)) return;
  Finding& finding =
      out.add(pin.span, "PyTorch's {} build has no code for {}", pin.candidates.front()->tag(),
              job_cards_in_words(failing, "or", everywhere))
          .leads_to("{}PyTorch will load, then fail with \"no kernel image is available for execution on the device\"",
                    everywhere ? "" : "on such a card ");
  point_at_card_choice(job, failing, everywhere, finding);
  advise_wheel(job, pin, finding);
  if (!everywhere || !pin.certain) finding.at_most(Severity::warning);
}

}  // namespace

extern const Rule rule{
    .name = "torch-wheel-mismatch", .severity = Severity::error, .outcome = Outcome::fails, .check = check};

}  // namespace sbatchlint::rules::torch_wheel_mismatch
