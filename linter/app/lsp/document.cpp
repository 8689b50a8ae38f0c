#include "linter/app/lsp/document.h"

#include <algorithm>
#include <charconv>

#include "linter/base/text.h"
#include "linter/base/utf8.h"

namespace sbatchlint::lsp {
namespace {

int utf16_units(char32_t code) { return code > 0xFFFF ? 2 : 1; }

std::string percent_decoded(std::string_view text) {
  std::string decoded;
  while (!text.empty()) {
    unsigned char byte = 0;
    const bool is_escape = text.size() >= 3 && text[0] == '%' &&
                           std::from_chars(text.data() + 1, text.data() + 3, byte, 16).ptr == text.data() + 3;
    decoded += is_escape ? static_cast<char>(byte) : text[0];
    text.remove_prefix(is_escape ? 3 : 1);
  }
  return decoded;
}

}  // namespace

Document::Document(std::string uri, std::string text) : uri_(std::move(uri)), text_(std::move(text)) {
  std::size_t begin = 0;
  for (auto end = text_.find_first_of("\r\n"); end != std::string::npos; end = text_.find_first_of("\r\n", begin)) {
    lines_.push_back({begin, end});
    begin = end + (text_.compare(end, 2, "\r\n") == 0 ? 2 : 1);
  }
  lines_.push_back({begin, text_.size()});
}

std::string Document::path() const {
  const std::string_view uri = uri_;
  for (const std::string_view start : {"file:///", "file://localhost/"}) {
    if (equal_ignoring_case(uri.substr(0, start.size()), start)) return percent_decoded(uri.substr(start.size() - 1));
  }
  const bool has_no_host = uri.starts_with("file:/") && !uri.starts_with("file://");
  return has_no_host ? percent_decoded(uri.substr(uri.find('/'))) : "-";
}

std::size_t Document::line_number(std::size_t offset) const {
  return static_cast<std::size_t>(std::ranges::upper_bound(lines_, offset, {}, &Span::begin) - lines_.begin()) - 1;
}

Span Document::line_at(std::size_t offset) const { return lines_[line_number(offset)]; }

Json Document::position_of(std::size_t offset) const {
  const Span line = line_at(offset);
  std::size_t column = 0;
  for (auto before = text({line.begin, std::min(offset, line.end)}); !before.empty();) {
    const auto [code, size] = first_character(before);
    column += utf16_units(code);
    before.remove_prefix(size);
  }
  return {{"line", line_number(offset)}, {"character", column}};
}

Json Document::range_of(Span span) const {
  return {{"start", position_of(span.begin)}, {"end", position_of(span.end)}};
}

std::size_t Document::offset_of(const Json& position) const {
  const auto whole = [&](const char* key) { return std::clamp(position.at(key).get<double>(), 0.0, 1e9); };
  const auto number = static_cast<std::size_t>(whole("line"));
  auto column = static_cast<int>(whole("character"));
  if (number >= lines_.size()) return text_.size();
  Span rest = lines_[number];
  while (!rest.empty()) {
    const auto [code, size] = first_character(text(rest));
    column -= utf16_units(code);
    if (column < 0) break;
    rest.begin += size;
  }
  return rest.begin;
}

Span Document::span_of(const Json& range) const {
  const std::size_t begin = offset_of(range.at("start"));
  return {begin, std::max(begin, offset_of(range.at("end")))};
}

}  // namespace sbatchlint::lsp
