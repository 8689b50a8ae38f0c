#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "rules/fit/misfit.h"

// For the rules about a name that the cluster does not have.
namespace sbatchlint::rules::fit {

std::string_view noun_for(const Case& at);
// The names of the unknown one's kind that the job's cluster does have.
std::vector<std::string> valid_names(const Case& at);
std::optional<std::string> in_right_case(const Case& at);

// A finding on the name itself, with a fix when there is a replacement.
Finding& report_name(Findings& out, const Case& at, const std::string& message, const std::string& advice,
                     const std::optional<std::string>& replacement);
// Reports each unknown or retired name of one kind, except those that wrong-letter-case reports.
void report_unknown_names(const Job& job, Findings& out, Kind kind);

}  // namespace sbatchlint::rules::fit
