#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "linter/base/span.h"

namespace sbatchlint {

// Both start at 1. A column counts Unicode code points.
struct Position {
  int line = 1;
  int column = 1;
};

// The raw bytes of a script, which need not be UTF-8, with an index of its lines.
class Source {
 public:
  Source() : Source("", "") {}
  Source(std::string path, std::string text);

  const std::string& path() const { return path_; }
  std::string_view text() const { return text_; }
  std::string_view text(Span span) const { return text().substr(span.begin, span.size()); }

  // A final newline does not start another line, but an empty file has one.
  int line_count() const { return static_cast<int>(line_starts_.size()); }
  int line_of(std::size_t offset) const;
  Span line_span(int line) const;  // without its "\n"
  Span line_span_with_newline(int line) const;
  std::string_view line_text(int line) const { return text(line_span(line)); }
  Position position(std::size_t offset) const;

 private:
  // A character in a long line, from which position() can count on.
  struct Waypoint {
    std::size_t offset;
    int column;
  };
  void add_waypoints(Span line);

  std::string path_;
  std::string text_;
  std::vector<std::size_t> line_starts_;
  std::vector<Waypoint> waypoints_;
};

}  // namespace sbatchlint
