#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace sbatchlint {

using Count = std::int64_t;
using MiB = std::int64_t;  // Like the schedulers, messages call 1,024 MiB "1 GB".
using Minutes = std::int64_t;

constexpr MiB gib = 1024;
constexpr Minutes unlimited_time = -1;

constexpr Count divide_up(Count amount, Count divisor) { return amount / divisor + (amount % divisor > 0 ? 1 : 0); }
// A product of non-negative counts that stays huge instead of overflowing.
constexpr Count times(Count a, Count b) {
  constexpr Count huge = Count{1} << 60;
  return b != 0 && a > huge / b ? huge : a * b;
}

// A size as people write it: "60G", "1.5 TB", "512MiB". The unit is required, and the result is rounded up.
// The schedulers' own grammars are stricter and live with their readers.
std::optional<MiB> parse_size(std::string_view text);

std::string size_in_words(MiB size);       // "512 MB", "32 GB", "1.5 TB"
std::string size_as_option(MiB size);      // exact: "32G", "2500M"
std::string time_in_words(Minutes time);   // "24 minutes", "1 hour 30 minutes", "7 days", "unlimited"
std::string time_as_option(Minutes time);  // Slurm's form: "04:00:00", "2-00:00:00"

}  // namespace sbatchlint
