#pragma once

#include <optional>
#include <span>
#include <string_view>

#include "linter/base/units.h"
#include "linter/model/options.h"

namespace sbatchlint::launch {

// A positive number that a command or a variable gives.
struct Amount {
  Count count = 1;
  Span span;
};

std::optional<Amount> amount_of(std::string_view text, Span span);
std::optional<Amount> amount_of(const std::optional<OptionUse>& option);
std::optional<Count> count_in(const std::optional<OptionUse>& option);

}  // namespace sbatchlint::launch
