#include "linter/base/release.h"

#include "linter/base/text.h"

namespace sbatchlint {

std::optional<Release> parse_release(std::string_view text) {
  const auto numbers = split(text.substr(0, text.find_first_not_of(".0123456789")), '.');
  if (numbers.size() < 2) return std::nullopt;
  const auto first = parse_integer(numbers[0]);
  const auto second = parse_integer(numbers[1]);
  if (!first || !second || *first > 9999 || *second > 9999) return std::nullopt;
  return Release{static_cast<int>(*first), static_cast<int>(*second)};
}

}  // namespace sbatchlint
