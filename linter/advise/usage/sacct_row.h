#pragma once

#include <map>
#include <string>
#include <string_view>

#include "linter/model/usage.h"

namespace sbatchlint::advise {

// The cells of one row, by the name of their column in lower case.
using SacctRow = std::map<std::string, std::string_view, std::less<>>;

std::string_view cell_of(const SacctRow& row, std::string_view column);  // empty when there is no such column

void add_job_row(const SacctRow& row, Run& run);
void add_step_row(const SacctRow& row, std::string_view step_name, Run& run);

}  // namespace sbatchlint::advise
