#pragma once

#include <span>
#include <string_view>

namespace sbatchlint::fuzz {

// Feeds any bytes to one of our parsers, and what it makes of them to the code that comes after.
// Throws std::logic_error when a result breaks a promise; the sanitizers see the rest.
struct Target {
  std::string_view name;
  void (*run)(std::string_view input);
};

std::span<const Target> targets();

}  // namespace sbatchlint::fuzz
