#include "linter/report/diff.h"

#include <algorithm>
#include <cstdint>
#include <vector>

#include "linter/base/format.h"
#include "linter/base/utf8.h"

namespace sbatchlint::report {
namespace {

constexpr std::size_t diff_context = 3;
// Past this, the changed stretch is shown as replaced whole: still correct, only longer.
constexpr std::size_t largest_diff_table = std::size_t{1} << 22;

using DiffLines = std::vector<std::string_view>;

struct DiffLine {
  char mark;
  std::string_view text;
};

DiffLines whole_lines(const Source& source) {
  DiffLines lines;
  for (int line = 1; !source.text().empty() && line <= source.line_count(); ++line) {
    lines.push_back(source.text(source.line_span_with_newline(line)));
  }
  return lines;
}

// Keeps a longest common subsequence of the lines between the common start and the common end.
std::vector<DiffLine> aligned(const DiffLines& a, const DiffLines& b) {
  std::size_t head = 0, tail = 0;
  while (head < std::min(a.size(), b.size()) && a[head] == b[head]) ++head;
  while (head + tail < std::min(a.size(), b.size()) && a[a.size() - 1 - tail] == b[b.size() - 1 - tail]) ++tail;
  const std::size_t rows = a.size() - head - tail, columns = b.size() - head - tail;
  const bool small = rows * columns <= largest_diff_table;
  std::vector<std::uint16_t> table(small ? (rows + 1) * (columns + 1) : 0);
  const auto common = [&](std::size_t i, std::size_t j) -> std::uint16_t& { return table[i * (columns + 1) + j]; };
  for (std::size_t i = rows; small && i-- > 0;) {
    for (std::size_t j = columns; j-- > 0;) {
      common(i, j) = a[head + i] == b[head + j] ? static_cast<std::uint16_t>(common(i + 1, j + 1) + 1)
                                                : std::max(common(i + 1, j), common(i, j + 1));
    }
  }

  std::vector<DiffLine> lines;
  lines.reserve(a.size() + columns);
  for (std::size_t i = 0; i < head; ++i) lines.push_back({' ', a[i]});
  for (std::size_t i = 0, j = 0; i < rows || j < columns;) {
    if (i < rows && j < columns && a[head + i] == b[head + j]) {
      lines.push_back({' ', a[head + i++]});
      ++j;
    } else if (j == columns || (i < rows && (!small || common(i + 1, j) >= common(i, j + 1)))) {
      lines.push_back({'-', a[head + i++]});
    } else {
      lines.push_back({'+', b[head + j++]});
    }
  }
  for (std::size_t i = a.size() - tail; i < a.size(); ++i) lines.push_back({' ', a[i]});
  return lines;
}

std::vector<bool> near_changes(const std::vector<DiffLine>& lines) {
  std::vector<bool> shown(lines.size());
  for (std::size_t i = 0; i < lines.size(); ++i) {
    if (lines[i].mark == ' ') continue;
    for (std::size_t j = i - std::min(i, diff_context); j <= i + diff_context && j < lines.size(); ++j) shown[j] = true;
  }
  return shown;
}

}  // namespace

std::string unified_diff(const Source& before, const Source& after) {
  if (before.text() == after.text()) return "";
  const auto lines = aligned(whole_lines(before), whole_lines(after));
  const auto shown = near_changes(lines);
  // The tab tells patch where a name with blanks ends.
  const std::string name = printable(before.path()) + (before.path().find(' ') == std::string::npos ? "" : "\t");
  std::string diff = strf("--- {0}\n+++ {0}\n", name);
  std::size_t old_before = 0, new_before = 0;
  for (std::size_t i = 0; i < lines.size();) {
    const bool is_hunk = shown[i];
    std::string body;
    std::size_t old_count = 0, new_count = 0;
    for (; i < lines.size() && shown[i] == is_hunk; ++i) {
      old_count += lines[i].mark != '+';
      new_count += lines[i].mark != '-';
      if (!is_hunk) continue;
      body += strf("{}{}{}", lines[i].mark, lines[i].text,
                   lines[i].text.ends_with('\n') ? "" : "\n\\ No newline at end of file\n");
    }
    if (is_hunk) {
      diff += strf("@@ -{},{} +{},{} @@\n{}", old_before + (old_count > 0), old_count, new_before + (new_count > 0),
                   new_count, body);
    }
    old_before += old_count;
    new_before += new_count;
  }
  return diff;
}

}  // namespace sbatchlint::report
