#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace sbatchlint::cluster::importing {

struct SinfoCell {
  std::string_view text;
  bool may_be_cut = false;  // it fills a column of fixed width
};

// By the full title of the column.
using SinfoRow = std::map<std::string_view, SinfoCell>;

// Cuts the rows of sinfo into cells, whichever format printed them.
class SinfoTable {
 public:
  explicit SinfoTable(std::string_view header);

  bool has_column(std::string_view title) const;
  // Nothing when the line does not match the header.
  std::optional<SinfoRow> row(std::string_view line) const;

 private:
  struct Column {
    std::string_view title;
    std::size_t start = 0;  // these two are of the title as printed
    std::size_t end = 0;
  };

  std::vector<std::string_view> cells_of(std::string_view line) const;
  std::vector<std::string_view> cells_by_alignment(std::string_view line,
                                                   const std::vector<std::string_view>& words) const;
  std::vector<std::string_view> cells_by_position(std::string_view line) const;
  bool fills_column(std::size_t index, std::size_t start, std::size_t end) const;

  std::string_view header_;
  char separator_ = ' ';
  bool names_fit_ = false;  // sinfo's own formats widen the columns of names to fit
  std::vector<Column> columns_;
};

}  // namespace sbatchlint::cluster::importing
