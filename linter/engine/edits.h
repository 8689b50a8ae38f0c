#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "linter/model/finding.h"

namespace sbatchlint {

// The edits must not overlap. Insertions at one place keep their order.
std::string apply_edits(std::string_view text, std::vector<Edit> edits);

}  // namespace sbatchlint
