#include "linter/base/source.h"

#include <algorithm>

#include "linter/base/utf8.h"

namespace sbatchlint {

Source::Source(std::string path, std::string text) : path_(std::move(path)), text_(std::move(text)), line_starts_{0} {
  for (auto at = text_.find('\n'); at != std::string::npos && at + 1 < text_.size(); at = text_.find('\n', at + 1)) {
    line_starts_.push_back(at + 1);
  }
  for (int line = 1; line <= line_count(); ++line) add_waypoints(line_span(line));
}

void Source::add_waypoints(Span line) {
  constexpr int columns_apart = 256;
  if (line.size() <= columns_apart) return;
  for (int column = 1; !line.empty(); ++column) {
    if (column % columns_apart == 0) waypoints_.push_back({line.begin, column});
    line.begin += first_character(text(line)).size;
  }
}

int Source::line_of(std::size_t offset) const {
  return static_cast<int>(std::upper_bound(line_starts_.begin(), line_starts_.end(), offset) - line_starts_.begin());
}

Span Source::line_span_with_newline(int line) const {
  return {line_starts_[line - 1], line < line_count() ? line_starts_[line] : text_.size()};
}

Span Source::line_span(int line) const {
  Span span = line_span_with_newline(line);
  if (text(span).ends_with('\n')) --span.end;
  return span;
}

Position Source::position(std::size_t offset) const {
  Position position{.line = line_of(offset)};
  Waypoint from{line_starts_[position.line - 1], 1};
  const auto after = std::ranges::upper_bound(waypoints_, offset, {}, &Waypoint::offset);
  if (after != waypoints_.begin() && std::prev(after)->offset > from.offset) from = *std::prev(after);
  position.column = from.column;
  for (auto before = text({from.offset, offset}); !before.empty(); ++position.column) {
    before.remove_prefix(first_character(before).size);
  }
  return position;
}

}  // namespace sbatchlint
