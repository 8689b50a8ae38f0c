#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "linter/base/result.h"
#include "linter/model/usage.h"

namespace sbatchlint::advise {

// The output of nvidia-smi --query-gpu=... --format=csv: one row for each card and sample.
class GpuTable {
 public:
  // Nothing unless `line` is a header, or the pasted command, which names the columns too.
  static std::optional<GpuTable> under(std::string_view line);
  // Nothing unless the units in a row with no header show what its cells are.
  static std::optional<GpuTable> like(std::string_view row);

  bool has_same_columns(const GpuTable& other) const { return columns_ == other.columns_; }
  // Passes over a line that is no row.
  std::optional<Error> read(std::string_view line);
  const GpuLog& log() const { return log_; }

 private:
  std::vector<std::string> columns_;
  std::map<std::string, std::size_t> card_numbers_;
  GpuLog log_;
};

}  // namespace sbatchlint::advise
