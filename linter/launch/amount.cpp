#include "linter/launch/amount.h"

#include "linter/base/text.h"

namespace sbatchlint::launch {

std::optional<Amount> amount_of(std::string_view text, Span span) {
  const auto count = parse_integer(text);
  return count > 0 ? std::optional(Amount{*count, span}) : std::nullopt;
}

std::optional<Amount> amount_of(const std::optional<OptionUse>& option) {
  return option ? amount_of(option->value, option->span) : std::nullopt;
}

std::optional<Count> count_in(const std::optional<OptionUse>& option) {
  const auto amount = amount_of(option);
  return amount ? std::optional(amount->count) : std::nullopt;
}

}  // namespace sbatchlint::launch
