#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "linter/model/usage.h"

namespace sbatchlint::advise {

// The place of each column, by its name in lower case.
using SacctColumns = std::map<std::string, std::size_t, std::less<>>;

struct SacctRow {
  const SacctColumns& columns;
  std::vector<std::string_view> cells;  // a short line has fewer than there are columns
};

std::string_view cell_of(const SacctRow& row, std::string_view column);  // empty when there is no such column

void add_job_row(const SacctRow& row, Run& run);
void add_step_row(const SacctRow& row, std::string_view step_name, Run& run);

}  // namespace sbatchlint::advise
