#pragma once

#include <optional>
#include <string>
#include <vector>

#include "linter/advise/choose.h"

// What is said for and against a card.
namespace sbatchlint::advise {

// Nothing when the profile does not say.
std::optional<bool> has_ecc(const GpuType& card);
std::optional<bool> has_fast_fp64(const GpuType& card);

std::vector<std::string> reasons_for(const Choice& choice, const Advice& advice);
std::vector<std::string> notes_on(const Advice& advice);

}  // namespace sbatchlint::advise
