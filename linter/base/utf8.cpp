#include "linter/base/utf8.h"

#include <algorithm>
#include <bit>

#include "linter/base/format.h"

namespace sbatchlint {
namespace {

struct CodeRange {
  char32_t first;
  char32_t last;
};

constexpr CodeRange invisible_ranges[] = {
    {0x7F, 0x9F}, {0x200B, 0x200F}, {0x2028, 0x202E}, {0x2060, 0x2069}, {0xFEFF, 0xFEFF}};
constexpr CodeRange combining_ranges[] = {{0x300, 0x36F},   {0x1AB0, 0x1AFF}, {0x1DC0, 0x1DFF}, {0x20D0, 0x20FF},
                                          {0x3099, 0x309A}, {0xFE00, 0xFE0F}, {0xFE20, 0xFE2F}};
constexpr CodeRange wide_ranges[] = {{0x1100, 0x115F},  {0x2705, 0x2705},   {0x274C, 0x274C},   {0x2E80, 0xA4CF},
                                     {0xAC00, 0xD7A3},  {0xF900, 0xFAFF},   {0xFE30, 0xFE6F},   {0xFF00, 0xFF60},
                                     {0xFFE0, 0xFFE6},  {0x1F300, 0x1F64F}, {0x1F680, 0x1F6FF}, {0x1F900, 0x1FAFF},
                                     {0x20000, 0x3FFFD}};

template <std::size_t N>
bool within(const CodeRange (&ranges)[N], char32_t code) {
  return std::any_of(ranges, ranges + N, [code](CodeRange range) { return range.first <= code && code <= range.last; });
}

}  // namespace

Character first_character(std::string_view text) {
  const auto lead = static_cast<unsigned char>(text[0]);
  if (lead < 0x80) return {lead, 1};
  constexpr Character invalid{replacement_character, 1};
  const auto size = static_cast<std::size_t>(std::countl_one(lead));
  if (size < 2 || size > 4 || size > text.size()) return invalid;
  char32_t code = lead & (0x7FU >> size);
  for (const char byte : text.substr(1, size - 1)) {
    if ((byte & 0xC0) != 0x80) return invalid;
    code = code << 6 | (byte & 0x3F);
  }
  constexpr char32_t smallest_of_size[] = {0, 0, 0x80, 0x800, 0x10000};
  if (code < smallest_of_size[size] || code > 0x10FFFF || (code >= 0xD800 && code <= 0xDFFF)) return invalid;
  return {code, size};
}

std::string printable(std::string_view text) {
  std::string shown;
  while (!text.empty()) {
    const auto [code, size] = first_character(text);
    if (code == '\t') {
      shown += "    ";
    } else if (code < ' ') {
      shown += {'^', static_cast<char>(code + '@')};
    } else if (code == replacement_character) {
      shown += "\uFFFD";
    } else if (code >= 0x7F && within(invisible_ranges, code)) {
      shown += strf("<U+{:04X}>", static_cast<unsigned>(code));
    } else {
      shown += text.substr(0, size);
    }
    text.remove_prefix(size);
  }
  return shown;
}

std::size_t display_width(std::string_view text) {
  std::size_t width = 0;
  while (!text.empty()) {
    const auto [code, size] = first_character(text);
    if (code < 0x300) {
      ++width;
    } else if (!within(combining_ranges, code)) {
      width += within(wide_ranges, code) ? 2 : 1;
    }
    text.remove_prefix(size);
  }
  return width;
}

}  // namespace sbatchlint
