#include "rules/memory/cards.h"

#include <algorithm>

#include "rules/memory/change_card.h"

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

std::vector<advise::Offer> offers_of(const Job& job, const std::vector<const GpuType*>& cards, Count count) {
  std::vector<advise::Offer> offers;
  for (const GpuType* card : advise::one_of_each_kind(cards)) {
    auto offer = advise::find_offer(*job.cluster, *job.catalogue, *card, count);
    if (offer && offer->allocation.gpus() == count) offers.push_back(std::move(*offer));
  }
  return offers;
}

void advise_other_card(const Job& job, const std::vector<advise::Offer>& offers, Finding& finding) {
  std::vector<const GpuType*> cards;
  cards.reserve(offers.size());
  for (const advise::Offer& offer : offers) cards.push_back(offer.allocation.card);
  const advise::Offer& best = offers.front();
  finding.advise("ask for {}{} {}", cards_in_words(cards), cards.size() > 1 ? "; for the first, write" : ": write",
                 join(best.wording.selection, " "));
  if (auto edits = edits_to_get(job, best.allocation)) {
    finding.fixed_by(Fix::Safety::unsafe, strf("ask for {}", cards_in_words({cards.front()})), std::move(*edits));
  }
}

}  // namespace sbatchlint::rules
