#pragma once

#include <optional>
#include <string_view>

#include "linter/model/usage.h"

// The values that usage records share. Each is absent when it is zero, malformed or too large to be true.
namespace sbatchlint::advise {

std::optional<Count> positive_count(std::string_view text);
std::optional<MiB> positive_size(std::string_view text);      // "18432K", "10.00 GB", "3.9 Gbytes"
std::optional<Seconds> whole_seconds(std::string_view text);  // "912.40", rounded up
std::optional<Seconds> clock_seconds(std::string_view text);  // [D-][HH:]MM:SS[.mmm]

// A Slurm state, which may be cut short or have words after it: "OUT_OF_ME+", "CANCELLED by 1234".
Run::End slurm_ending(std::string_view state);

}  // namespace sbatchlint::advise
