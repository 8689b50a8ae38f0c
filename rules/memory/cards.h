#pragma once

#include <string>
#include <vector>

#include "linter/model/rule.h"

// Shared by the rules that compare a need with the job's cards.
namespace sbatchlint::rules {

// The cards that the job may land on, smallest first; none unless the memory of each is known.
std::vector<const GpuType*> cards_by_memory(const Job& job);

// "l40s (48 GB) or a100 (80 GB)"
std::string cards_in_words(const std::vector<const GpuType*>& cards);

// Advises the first of `cards`, with a fix when the request names a type that can simply be replaced.
void advise_other_card(const Job& job, const std::vector<const GpuType*>& cards, Finding& finding);

}  // namespace sbatchlint::rules
