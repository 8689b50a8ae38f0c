#include "linter/model/rule.h"
#include "rules/cuda/cards.h"

namespace sbatchlint::rules::invalid_nvcc_target {
namespace {

std::string valid_targets_help(const Job& job, const ToolkitChoice& toolkit) {
  if (const CudaCards cards = cuda_cards(job); !cards.empty()) return advise_flags(job, cards, toolkit).help;
  const Toolkit& newest = *toolkit.candidates.back();
  std::vector<std::string> names;
  for (const Target target : newest.targets) {
    if (target.scope == Target::Scope::plain) names.push_back(target.name());
  }
  return strf("write sm_ and the card's compute capability without its dot; CUDA {} has {}", dotted(newest.release),
              list_in_words(names, "and"));
}

void check(const Job& job, Findings& out) {
  for (const Build& build : job.cuda.builds) {
    if (!build.refusal || !build.refusal->missing.empty()) continue;
    const BuildRefusal& refusal = *build.refusal;
    out.add(refusal.span, "{}", refusal.message)
        .leads_to("nvcc will stop with an error, and build nothing")
        .advise("{}", refusal.help.empty() ? valid_targets_help(job, build.toolkit_choice) : refusal.help);
  }
}

}  // namespace

extern const Rule rule{
    .name = "invalid-nvcc-target", .severity = Severity::error, .outcome = Outcome::fails, .check = check};

}  // namespace sbatchlint::rules::invalid_nvcc_target
