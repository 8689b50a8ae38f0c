#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace sbatchlint {

constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
constexpr char32_t replacement_character = 0xFFFD;

struct Character {
  char32_t code;
  std::size_t size;  // in bytes
};

// The first character of a non-empty text. A byte that is not UTF-8 counts as one replacement character.
Character first_character(std::string_view text);

// Text that is safe to print on one line of a terminal: control and direction characters are made visible,
// and a tab becomes four spaces.
std::string printable(std::string_view text);

// The terminal cells that printable text fills.
std::size_t display_width(std::string_view text);

}  // namespace sbatchlint
