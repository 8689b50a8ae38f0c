#include "linter/base/source.h"

#include <algorithm>

#include "linter/base/utf8.h"

namespace sbatchlint {

Source::Source(std::string path, std::string text) : path_(std::move(path)), text_(std::move(text)), line_starts_{0} {
  for (auto at = text_.find('\n'); at != std::string::npos && at + 1 < text_.size(); at = text_.find('\n', at + 1)) {
    line_starts_.push_back(at + 1);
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
  for (auto before = text({line_starts_[position.line - 1], offset}); !before.empty(); ++position.column) {
    before.remove_prefix(first_character(before).size);
  }
  return position;
}

}  // namespace sbatchlint
