#include <algorithm>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "linter/app/wasm/commands.h"
#include "linter/base/text.h"
#include "linter/cuda/nvcc_targets.h"

namespace sbatchlint::wasm {
namespace {

using CardLabels = std::map<Release, std::vector<std::string>>;

// The NVIDIA cards of the built-in clusters, by compute capability.
CardLabels cards_in_use() {
  CardLabels labels;
  for (const std::string& name : library().builtin_names()) {
    const auto cluster = library().builtin(name);
    if (!cluster) continue;
    for (const GpuType& card : (*cluster)->gpu_types) {
      if (!card.model || !card.model->compute_capability || !card.model->mig_profile.empty()) continue;
      add_unique(labels[*card.model->compute_capability], card.model->label);
    }
  }
  return labels;
}

// What the newest toolkit that knows the target builds for -arch=TARGET.
std::vector<Target> images_for_arch(Target target, const Catalogue& catalogue) {
  const cuda::NvccArguments arguments{.archs = {{target.name()}}, .compiles_kernels = true};
  const Toolkit& toolkit = *catalogue.toolkits_supporting(target).back();
  return cuda::nvcc_verdict(arguments, toolkit, catalogue).images.value_or(std::vector<Target>());
}

const char* image_loaded_by(Release card, const std::vector<Target>& images) {
  const auto loads = [&](Target::Kind kind) {
    return std::ranges::any_of(images, [&](const Target& image) { return image.kind == kind && image.runs_on(card); });
  };
  return loads(Target::Kind::sass) ? "sass" : loads(Target::Kind::ptx) ? "ptx" : "no";
}

}  // namespace

Reply list_targets(const Json&) {
  const Catalogue& catalogue = library().catalogue();
  const CardLabels labels = cards_in_use();
  std::set<Target> known;
  for (const Toolkit& toolkit : catalogue.toolkits) known.insert(toolkit.targets.begin(), toolkit.targets.end());

  Json targets = Json::array();
  for (const Target& target : known) {
    if (!labels.contains(target.capability)) continue;
    const auto images = images_for_arch(target, catalogue);
    Json verdicts = Json::object();
    for (const auto& [capability, cards] : labels) {
      for (const std::string& label : cards) verdicts[label] = image_loaded_by(capability, images);
    }
    targets.push_back({{"flag", "-arch=" + target.name()}, {"cards", verdicts}});
  }
  Json all_cards = Json::array();
  for (const auto& [capability, cards] : labels) {
    for (const std::string& label : cards) all_cards.push_back({{"label", label}, {"capability", dotted(capability)}});
  }
  return Json{{"targets", targets}, {"cards", all_cards}};
}

}  // namespace sbatchlint::wasm
