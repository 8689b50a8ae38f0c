#pragma once

#include <string_view>

#include "linter/cluster/import/inventory.h"
#include "linter/cluster/import/lines.h"

namespace sbatchlint::cluster::importing {

bool is_sinfo_header(std::string_view line);
// The date that --long prints first, or the name that --clusters does.
bool is_sinfo_preamble(std::string_view line);
// A header and the rows below it.
Failure read_sinfo(Lines& lines, Inventory& inventory);

}  // namespace sbatchlint::cluster::importing
