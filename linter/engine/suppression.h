#pragma once

#include <span>
#include <vector>

#include "linter/engine/selection.h"

namespace sbatchlint {

// Removes what the script's `disable` and `disable-file` comments switch off, and adds a finding for each name in
// them that is no rule or that silences nothing.
void apply_suppressions(const Job& job, std::span<const RuleEntry> rules, const Selection& selection,
                        std::vector<Finding>& findings);

}  // namespace sbatchlint
