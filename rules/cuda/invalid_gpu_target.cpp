#include "linter/model/rule.h"
#include "rules/cuda/cards.h"
#include "rules/cuda/spelling.h"

namespace sbatchlint::rules::invalid_gpu_target {
namespace {

FlagAdvice valid_targets(const Job& job, const Build& build) {
  if (const CudaCards cards = cuda_cards(job); !cards.empty()) return advise_flags(job, cards, build);
  const Toolkit& newest = *build.toolkit_choice.candidates.back();
  std::set<Target> plain;
  std::vector<std::string> numbers;
  for (const Target target : newest.targets) {
    if (target.scope != Target::Scope::plain) continue;
    plain.insert(target);
    numbers.push_back(dotted(target.capability));
  }
  const std::set<Target> example{*plain.begin(), *std::next(plain.begin())};
  return {.help = strf(
              "name the card's compute capability as in {}; CUDA {} has {}",
              spell_targets(*job.catalogue, build, build.setting.empty() ? std::set{*plain.begin()} : example, false),
              dotted(newest.release), list_in_words(numbers, "and"))};
}

void check(const Job& job, Findings& out) {
  for (const Build& build : job.cuda.builds) {
    if (!build.refusal || !build.refusal->missing.empty()) continue;
    const BuildRefusal& refusal = *build.refusal;
    const FlagAdvice advice = refusal.help.empty() ? valid_targets(job, build) : FlagAdvice{.help = refusal.help};
    Finding& finding = out.add(refusal.span, "{}", refusal.message)
                           .leads_to("{} will stop with an error, and build nothing", build.tool)
                           .advise("{}", advice.help);
    if (refusal.span == build.target_span()) offer_targets(job, build, advice.flags, finding);
    weigh_reach(build, finding);
  }
}

}  // namespace

extern const Rule rule{
    .name = "invalid-gpu-target", .severity = Severity::error, .outcome = Outcome::fails, .check = check};

}  // namespace sbatchlint::rules::invalid_gpu_target
