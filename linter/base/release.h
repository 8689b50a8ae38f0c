#pragma once

#include <compare>
#include <optional>
#include <string_view>

namespace sbatchlint {

// The first two numbers of a version, which is where behaviour changes: Slurm 23.02 is {23, 2}, CUDA 12.2.1 is {12, 2}.
struct Release {
  int first = 0;
  int second = 0;

  auto operator<=>(const Release&) const = default;
};

// Needs both numbers, and ignores what follows them: "12.2.1-gcc", "22.05.8".
std::optional<Release> parse_release(std::string_view text);

}  // namespace sbatchlint
