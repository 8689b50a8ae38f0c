#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "linter/advise/usage/sacct_row.h"
#include "linter/base/result.h"

namespace sbatchlint::advise {

// Prints all that right-sizing reads.
std::vector<std::string> sacct_command(std::string_view job_id);

// The output of sacct, with | between its cells or in columns of fixed width.
class SacctTable {
 public:
  // Nothing unless `line` names sacct's columns.
  static std::optional<SacctTable> under(std::string_view line);

  // Passes over a line that is no row.
  std::optional<Error> read(std::string_view line, std::vector<Run>& runs);
  // Whether the rows make sense together.
  std::optional<Error> finish() const;

 private:
  std::vector<std::string_view> cells_in(std::string_view line) const;
  std::optional<Error> add(const SacctRow& row, std::vector<Run>& runs);

  SacctColumns columns_;
  std::size_t column_count_ = 0;  // with repeats
  std::vector<std::string> missing_columns_;
  bool has_bars_ = false;
  std::vector<std::size_t> column_starts_;  // from the dashes under a fixed-width header
  std::string job_id_;                      // of the last job row
  Count largest_bare_size_ = 0;
};

}  // namespace sbatchlint::advise
