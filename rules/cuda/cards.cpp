#include "rules/cuda/cards.h"

#include <algorithm>
#include <set>

#include "linter/base/format.h"
#include "linter/base/text.h"

namespace sbatchlint::rules {
namespace {

CudaCards cuda_cards_among(const std::vector<GpuType>& types) {
  CudaCards cards;
  for (const GpuType& type : types) {
    if (type.model && type.model->compute_capability) add_unique(cards, type.model);
  }
  return cards;
}

std::set<Target> machine_targets(const CudaCards& cards) {
  std::set<Target> targets;
  for (const GpuModel* card : cards) targets.insert({Target::Kind::sass, *card->compute_capability});
  return targets;
}

bool can_build(const ToolkitChoice& choice, Target target) {
  return std::ranges::any_of(choice.candidates, [&](const Toolkit* toolkit) { return toolkit->supports(target); });
}

std::string gencode_flag(Target code) {
  return strf("-gencode arch={},code={}", code.as(Target::Kind::ptx).name(), code.name());
}

std::string flags_for(const std::set<Target>& targets) {
  if (targets.size() == 1) return "-arch=" + targets.begin()->name();
  std::vector<std::string> flags;
  flags.reserve(targets.size());
  for (const Target target : targets) flags.push_back(gencode_flag(target));
  return join(flags, " ");
}

}  // namespace

CudaCards cuda_cards(const Job& job) { return cuda_cards_among(job.placement().gpus); }

std::string cards_in_words(const CudaCards& cards, std::string_view conjunction) {
  std::vector<std::string> labels;
  for (const GpuModel* card : cards) add_unique(labels, "the " + card->label);
  return list_in_words(labels, conjunction);
}

std::string capabilities_in_words(const CudaCards& cards) {
  std::vector<std::string> numbers;
  for (const Target target : machine_targets(cards)) numbers.push_back(dotted(target.capability));
  return "compute capability " + list_in_words(numbers, "or");
}

std::string toolkits_in_words(const std::vector<const Toolkit*>& able, const ToolkitChoice& unable) {
  if (able.empty()) return "another toolkit";
  if (able.front()->release > unable.candidates.back()->release) {
    return strf("CUDA {} or newer", dotted(able.front()->release));
  }
  return strf("CUDA {} or older", dotted(able.back()->release));
}

FlagAdvice advise_flags(const Job& job, const CudaCards& cards, const ToolkitChoice& toolkit) {
  const std::set<Target> wanted = machine_targets(cards);
  std::set<Target> built = wanted;
  std::erase_if(built, [&](Target target) { return !can_build(toolkit, target); });

  if (built.empty() || *built.begin() != *wanted.begin()) {
    const std::string needed = toolkits_in_words(job.catalogue->toolkits_supporting(*wanted.begin()), toolkit);
    return {.help = strf("load {}, and use {}", needed, flags_for(wanted))};
  }
  // Cards that are newer than the toolkit can still run its PTX.
  if (built != wanted && built.size() > 1) built.insert(built.rbegin()->as(Target::Kind::ptx));

  CudaCards covered = cards;
  for (const GpuModel* card : job.cluster ? cuda_cards_among(job.cluster->gpu_types) : CudaCards{}) {
    if (wanted.size() == 1 && wanted.begin()->runs_on(*card->compute_capability)) add_unique(covered, card);
  }
  const std::string flags = flags_for(built);
  return {flags, strf("use {}, which runs on {}", flags, cards_in_words(covered, "and"))};
}

}  // namespace sbatchlint::rules
