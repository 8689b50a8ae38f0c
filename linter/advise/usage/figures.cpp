#include "linter/advise/usage/figures.h"

#include <array>
#include <cmath>
#include <utility>

#include "linter/base/text.h"

namespace sbatchlint::advise {
namespace {

constexpr Count largest_figure = Count{1} << 40;

std::optional<Count> believable(std::optional<Count> figure) {
  return figure > 0 && figure < largest_figure ? figure : std::nullopt;
}

std::optional<Count> rounded_up(double figure) {
  if (!(figure > 0 && figure < static_cast<double>(largest_figure))) return std::nullopt;
  return static_cast<Count>(std::ceil(figure));
}

constexpr auto slurm_states = std::to_array<std::pair<std::string_view, Run::End>>({
    {"COMPLETED", Run::End::completed},
    {"OUT_OF_MEMORY", Run::End::out_of_memory},
    {"TIMEOUT", Run::End::out_of_time},
    {"PENDING", Run::End::never_started},
    {"RUNNING", Run::End::running},
    {"COMPLETING", Run::End::running},
    {"SUSPENDED", Run::End::running},
    {"RESIZING", Run::End::running},
    {"FAILED", Run::End::stopped},
    {"CANCELLED", Run::End::stopped},
    {"NODE_FAIL", Run::End::stopped},
    {"BOOT_FAIL", Run::End::stopped},
    {"PREEMPTED", Run::End::stopped},
    {"REQUEUED", Run::End::stopped},
    {"DEADLINE", Run::End::stopped},
    {"REVOKED", Run::End::stopped},
});

}  // namespace

std::optional<Count> positive_count(std::string_view text) { return believable(parse_integer(trim(text))); }

std::optional<MiB> positive_size(std::string_view text) {
  std::string size = to_lower(trim(text));
  if (size.ends_with("bytes")) size.erase(size.rfind("ytes"));
  return believable(parse_size(size));
}

std::optional<Seconds> whole_seconds(std::string_view text) { return rounded_up(parse_decimal(text).value_or(0)); }

std::optional<Seconds> clock_seconds(std::string_view text) {
  const auto days_and_clock = split(trim(text), '-');
  const auto parts = split(days_and_clock.back(), ':');
  const auto days = days_and_clock.size() == 2 ? parse_decimal(days_and_clock[0]) : 0.0;
  if (!days || days_and_clock.size() > 2 || parts.size() < 2 || parts.size() > 3) return std::nullopt;
  double seconds = 0;
  for (const std::string_view part : parts) {
    const auto number = parse_decimal(part);
    if (!number) return std::nullopt;
    seconds = seconds * 60 + *number;
  }
  return rounded_up(*days * 24 * 60 * 60 + seconds);
}

Run::End slurm_ending(std::string_view state) {
  const auto words = split_words(state, " +");
  if (words.empty()) return Run::End::unknown;
  const std::string word = to_upper(words.front());
  for (const auto& [name, end] : slurm_states) {
    if (name == word || (state.ends_with('+') && name.starts_with(word))) return end;
  }
  return Run::End::unknown;
}

}  // namespace sbatchlint::advise
