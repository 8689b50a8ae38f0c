#include "linter/base/shell_word.h"

#include <algorithm>

#include "linter/base/text.h"

namespace sbatchlint {

std::string shell_word(std::string_view text) {
  const auto is_plain = [](char c) { return is_name_character(c) || c == '-' || c == '.' || c == '/'; };
  if (!text.empty() && std::ranges::all_of(text, is_plain)) return std::string(text);
  std::string quoted = "'";
  for (const char c : text) quoted += c == '\'' ? "'\\''" : std::string(1, c);
  return quoted + "'";
}

}  // namespace sbatchlint
