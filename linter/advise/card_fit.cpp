#include "linter/advise/card_fit.h"

#include <algorithm>

namespace sbatchlint::advise {

constexpr Count much_smaller_percent = 60;

std::vector<const GpuType*> cards_of_at_least(const Cluster& cluster, MiB memory) {
  std::vector<const GpuType*> cards;
  for (const GpuType& card : cluster.gpu_types) {
    if (card.memory >= memory) cards.push_back(&card);
  }
  std::stable_sort(cards.begin(), cards.end(),
                   [](const GpuType* a, const GpuType* b) { return a->memory < b->memory; });
  return cards;
}

std::vector<const GpuType*> much_smaller_cards(const Cluster& cluster, MiB need, MiB card_memory) {
  auto cards = cards_of_at_least(cluster, with_headroom(need));
  std::erase_if(cards, [&](const GpuType* card) { return *card->memory * 100 > card_memory * much_smaller_percent; });
  return cards;
}

}  // namespace sbatchlint::advise
