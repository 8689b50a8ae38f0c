#include "rules/memory/cards.h"

#include <algorithm>

namespace sbatchlint::rules {

std::vector<const GpuType*> cards_by_memory(const Job& job) {
  std::vector<const GpuType*> cards;
  for (const GpuType& card : job.placement().gpus) {
    if (!card.memory) return {};
    cards.push_back(&card);
  }
  std::stable_sort(cards.begin(), cards.end(),
                   [](const GpuType* a, const GpuType* b) { return a->memory < b->memory; });
  return cards;
}

std::string cards_in_words(const std::vector<const GpuType*>& cards) {
  std::vector<std::string> names;
  for (const GpuType* card : cards) add_unique(names, strf("{} ({})", card->name, size_in_words(*card->memory)));
  return list_in_words(names, "or");
}

void advise_other_card(const Job& job, const std::vector<const GpuType*>& cards, Finding& finding) {
  finding.advise("ask for {}", cards_in_words(cards));
  const auto asks = gpu_asks(job.request());
  if (asks.size() != 1 || asks[0].item->type.empty() || asks[0].item->type_span.empty()) return;
  const std::string& type = cards.front()->name;
  finding.fixed_by(Fix::Safety::unsafe, strf("ask for {}", type), {{asks[0].item->type_span, type}});
}

}  // namespace sbatchlint::rules
