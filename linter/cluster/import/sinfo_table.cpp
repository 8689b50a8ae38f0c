#include "linter/cluster/import/sinfo_table.h"

#include <algorithm>
#include <array>

#include "linter/base/text.h"

namespace sbatchlint::cluster::importing {
namespace {

// A narrow column cuts its title too. Where one title begins another, the shorter comes first.
constexpr auto sinfo_titles = std::to_array<std::string_view>(
    {"PARTITION", "AVAIL", "AVAIL_FEATURES", "TIMELIMIT", "DEFAULTTIME", "JOB_SIZE", "NODES", "NODELIST", "HOSTNAMES",
     "CPUS", "MEMORY", "TMP_DISK", "GRES", "SOCKETS", "THREADS", "MAX_CPUS_PER_NODE"});
constexpr std::size_t shortest_cut_title = 3;
constexpr std::size_t default_column_width = 20;  // of --Format

std::string_view full_title(std::string_view printed) {
  if (printed.size() < shortest_cut_title) return printed;
  const auto found = std::ranges::find_if(sinfo_titles, [&](auto title) { return title.starts_with(printed); });
  return found != sinfo_titles.end() ? *found : printed;
}

std::size_t offset_in(std::string_view line, std::string_view part) {
  return static_cast<std::size_t>(part.data() - line.data());
}

std::vector<std::string_view> separated_cells(std::string_view line, char separator) {
  if (separator == ' ') return split_words(line);
  auto cells = split(line, separator);
  for (std::string_view& cell : cells) cell = trim(cell);
  return cells;
}

}  // namespace

SinfoTable::SinfoTable(std::string_view header) : header_(header) {
  if (const std::size_t at = header.find_first_of("|;,"); at != std::string_view::npos) separator_ = header[at];
  std::string titles;
  for (const std::string_view printed : separated_cells(header, separator_)) {
    const std::size_t start = printed.empty() ? 0 : offset_in(header, printed);
    columns_.push_back({full_title(printed), start, start + printed.size()});
    titles += std::string(printed) + " ";
  }
  names_fit_ = titles.starts_with("PARTITION AVAIL TIMELIMIT ") || titles.starts_with("NODELIST NODES PARTITION STATE");
}

bool SinfoTable::has_column(std::string_view title) const {
  return std::ranges::find(columns_, title, &Column::title) != columns_.end();
}

std::optional<SinfoRow> SinfoTable::row(std::string_view line) const {
  const auto cells = cells_of(line);
  if (cells.size() != columns_.size()) return std::nullopt;
  SinfoRow row;
  for (std::size_t index = 0; index < cells.size(); ++index) {
    if (cells[index].empty()) continue;
    const std::size_t start = offset_in(line, cells[index]);
    row.emplace(columns_[index].title,
                SinfoCell{cells[index], fills_column(index, start, start + cells[index].size())});
  }
  return row;
}

std::vector<std::string_view> SinfoTable::cells_of(std::string_view line) const {
  auto cells = separated_cells(line, separator_);
  if (cells.size() == columns_.size()) return cells;
  const auto free_text = std::ranges::find_if(
      columns_, [](const Column& column) { return is_one_of(column.title, {"REASON", "COMMENT", "EXTRA", "OS"}); });
  if (cells.size() > columns_.size() && free_text != columns_.end()) {
    const auto first = cells.begin() + (free_text - columns_.begin());
    cells.erase(first, first + (std::ssize(cells) - std::ssize(columns_)));
    return cells;
  }
  if (separator_ != ' ' || cells.size() > columns_.size()) return {};
  if (auto aligned = cells_by_alignment(line, cells); !aligned.empty()) return aligned;
  // A partition with no nodes has an empty list.
  const auto list = std::ranges::find(columns_, "NODELIST", &Column::title);
  if (cells.size() + 1 == columns_.size() && list != columns_.end() && contains(cells, "0")) {
    cells.emplace(cells.begin() + (list - columns_.begin()));
    return cells;
  }
  return cells_by_position(line);
}

// Some cells are empty, and each word starts or ends with its column's title.
std::vector<std::string_view> SinfoTable::cells_by_alignment(std::string_view line,
                                                             const std::vector<std::string_view>& words) const {
  std::vector<std::string_view> cells(columns_.size());
  auto word = words.begin();
  for (std::size_t index = 0; index < columns_.size() && word != words.end(); ++index) {
    const std::size_t start = offset_in(line, *word);
    const std::size_t end = start + word->size();
    if (start != columns_[index].start && end != columns_[index].end) continue;
    if (index + 1 < columns_.size() && end > columns_[index + 1].start) return {};
    cells[index] = *word++;
  }
  return word == words.end() && has(header_, "  ") ? cells : std::vector<std::string_view>{};
}

// --Format leaves no blank after a value that fills its column.
std::vector<std::string_view> SinfoTable::cells_by_position(std::string_view line) const {
  std::vector<std::string_view> cells;
  if (!has(header_, "  ") || line.size() + 1 < columns_.back().start) return cells;
  for (std::size_t index = 0; index < columns_.size(); ++index) {
    const std::size_t start = std::min(columns_[index].start, line.size());
    const std::size_t end = index + 1 < columns_.size() ? columns_[index + 1].start : line.size();
    cells.push_back(trim(line.substr(start, end - start)));
  }
  return cells;
}

bool SinfoTable::fills_column(std::size_t index, std::size_t start, std::size_t end) const {
  const Column& column = columns_[index];
  if (names_fit_ && is_one_of(column.title, {"PARTITION", "NODELIST", "TIMELIMIT"})) return false;
  const std::size_t printed = column.end - column.start;
  if (printed < column.title.size()) return end - start >= printed;
  const bool is_last = index + 1 == columns_.size();
  if (start == column.start && is_last) {
    if (header_.size() > column.end + 1) return end >= header_.size();
    return end - start == default_column_width && index > 0 &&
           column.start - columns_[index - 1].start == default_column_width;
  }
  if (start == column.start) {
    const std::size_t next = columns_[index + 1].start;
    return next > column.end + 1 && (end == next || end + 1 == next);
  }
  // Aligned to the right.
  return end == column.end && start < column.start && start <= (index == 0 ? 0 : columns_[index - 1].end + 1);
}

}  // namespace sbatchlint::cluster::importing
