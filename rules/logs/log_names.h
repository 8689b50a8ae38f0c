#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "linter/model/request.h"

namespace sbatchlint::rules::logs {

// The output and error files whose names are known.
std::vector<const Value<std::string>*> named_logs(const Request& request);

// Whether the name holds % and one of the letters, with or without a width: %a, %3a.
bool has_token(std::string_view name, std::string_view letters);

}  // namespace sbatchlint::rules::logs
