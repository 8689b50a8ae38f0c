#include "linter/app/lsp/framing.h"

#include <algorithm>

#include "linter/base/format.h"
#include "linter/base/text.h"

namespace sbatchlint::lsp {
namespace {

constexpr std::string_view length_field = "Content-Length:";
constexpr std::size_t largest_header = 4096;
constexpr std::int64_t largest_body = std::int64_t{32} << 20;

bool starts_with_length_field(std::string_view text) {
  return equal_ignoring_case(text.substr(0, length_field.size()), length_field);
}

// With its blank line, or 0 when it is not finished. Lines may end as they do when typed by hand.
std::size_t header_size(std::string_view text) {
  for (auto at = text.find('\n'); at != std::string_view::npos; at = text.find('\n', at + 1)) {
    if (text.substr(at + 1).starts_with("\r\n")) return at + 3;
    if (text.substr(at + 1).starts_with('\n')) return at + 2;
  }
  return 0;
}

Result<std::size_t> body_size(std::string_view header) {
  const auto lines = split_lines(header);
  const auto line = std::ranges::find_if(lines, starts_with_length_field);
  if (line == lines.end()) return Error{"the header has no Content-Length"};
  const auto size = parse_integer(trim(line->substr(length_field.size())));
  if (!size || *size < 0 || *size > largest_body) {
    return Error{strf("Content-Length must be a number from 0 to {}", largest_body)};
  }
  return static_cast<std::size_t>(*size);
}

}  // namespace

std::string frame(std::string_view body) { return strf("{} {}\r\n\r\n{}", length_field, body.size(), body); }

void FrameReader::feed(std::string_view bytes) {
  buffer_.erase(0, start_);
  start_ = 0;
  buffer_ += bytes;
}

bool FrameReader::skip_to_header() {
  for (; unread().size() >= length_field.size(); ++start_) {
    if (starts_with_length_field(unread())) return true;
  }
  return false;
}

Error FrameReader::lose_place(Error error) {
  ++start_;
  is_lost_ = true;
  return error;
}

std::optional<Result<std::string>> FrameReader::next() {
  if (is_lost_ && !skip_to_header()) return std::nullopt;
  is_lost_ = false;
  const std::size_t header = header_size(unread().substr(0, largest_header));
  if (header == 0 && unread().size() < largest_header) return std::nullopt;
  if (header == 0) return lose_place({strf("the header is longer than {} bytes", largest_header)});
  const auto size = body_size(unread().substr(0, header));
  if (!size) return lose_place(size.error());
  if (unread().size() < header + *size) return std::nullopt;
  std::string body(unread().substr(header, *size));
  start_ += header + *size;
  return body;
}

}  // namespace sbatchlint::lsp
