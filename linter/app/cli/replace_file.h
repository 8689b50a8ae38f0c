#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "linter/base/result.h"

namespace sbatchlint::cli {

// Gives an existing file new content in one step, so that a failure leaves it whole. It keeps the mode and, where
// allowed, the owner. Through a symbolic link it replaces the target.
std::optional<Error> replace_file(const std::string& path, std::string_view content);

}  // namespace sbatchlint::cli
