#pragma once

#include <string>
#include <vector>

#include "linter/advise/offer.h"
#include "linter/model/rule.h"

// Shared by the rules that compare a need with the job's cards.
namespace sbatchlint::rules {

// The cards that the job may land on, smallest first; none unless the memory of each is known.
std::vector<const GpuType*> cards_by_memory(const Job& job);

// "l40s (48 GB) or a100 (80 GB)"
std::string cards_in_words(const std::vector<const GpuType*>& cards);

// How to ask for exactly `count` of each of the cards, leaving out those that cannot be had. The job has a cluster.
std::vector<advise::Offer> offers_of(const Job& job, const std::vector<const GpuType*>& cards, Count count);

// Advises the first of `offers` in the site's idiom, with a fix when the job would then run as it stands.
void advise_other_card(const Job& job, const std::vector<advise::Offer>& offers, Finding& finding);

}  // namespace sbatchlint::rules
