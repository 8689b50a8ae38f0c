#include "linter/model/rule.h"
#include "rules/cuda/cards.h"
#include "rules/cuda/spelling.h"

namespace sbatchlint::rules::cuda_toolkit_mismatch {
namespace {

using Basis = ToolkitChoice::Basis;

std::vector<const Toolkit*> toolkits_with(const Catalogue& catalogue, const std::string& name) {
  if (const auto target = parse_target(name)) return catalogue.toolkits_supporting(*target);
  std::vector<const Toolkit*> found;
  for (const Toolkit& toolkit : catalogue.toolkits) {
    if (contains(toolkit.keywords, name)) found.push_back(&toolkit);
  }
  return found;
}

std::string help_for(const Job& job, const Build& build, const std::vector<const Toolkit*>& able) {
  const std::string load = "load " + toolkits_in_words(able, build.toolkit_choice);
  if (const CudaCards cards = cuda_cards(job); !cards.empty()) {
    const FlagAdvice advice = advise_flags(job, cards, build);
    if (!advice.flags.empty()) return strf("{}; or {}", load, advice.help);
  }
  return load + " (`module avail cuda` lists the versions)";
}

void check(const Job& job, Findings& out) {
  for (const Build& build : job.cuda.builds) {
    if (!build.refusal || build.refusal->missing.empty()) continue;
    const ToolkitChoice& toolkit = build.toolkit_choice;
    if (toolkit.basis == Basis::unknown) continue;
    const std::string& missing = build.refusal->missing;
    const std::vector<const Toolkit*> able = toolkits_with(*job.catalogue, missing);
    const bool too_old = able.front()->release > toolkit.candidates.back()->release;
    const bool by_default = toolkit.basis == Basis::site_default;
    Finding& finding = out.add(build.refusal->span, "CUDA {} is too {} to build for {}", toolkit.version,
                               too_old ? "old" : "new", missing)
                           .labelled("needs {}", toolkits_in_words(able, toolkit))
                           .also(toolkit.span, "CUDA {}{}", toolkit.version, by_default ? " by default" : "")
                           .leads_to("{}nvcc will stop with an error, and build nothing",
                                     by_default ? "unless the default has changed, " : "")
                           .advise("{}", help_for(job, build, able));
    if (toolkit.basis == Basis::overridable || !build.always) finding.at_most(Severity::warning);
    if (by_default) finding.at_most(Severity::note);
    weigh_reach(build, finding);
  }
}

}  // namespace

extern const Rule rule{
    .name = "cuda-toolkit-mismatch", .severity = Severity::error, .outcome = Outcome::fails, .check = check};

}  // namespace sbatchlint::rules::cuda_toolkit_mismatch
