#pragma once

#include <string>
#include <vector>

#include "linter/model/finding.h"
#include "linter/model/job.h"

namespace sbatchlint::test {

// What must hold for any input: spans lie inside the script, the edits of a fix do not overlap, and each report is
// well formed. Returns the first breach in words, or nothing.
std::string breach_in(const Job& job, const std::vector<Finding>& findings);

}  // namespace sbatchlint::test
