#pragma once

#include <optional>
#include <string_view>

#include "linter/base/toml.h"

namespace sbatchlint::cluster::profile {

// Whether the text is too much to parse.
std::optional<Error> oversized_text(std::string_view toml);
// The first table, list or name that is larger than a profile may have.
std::optional<Error> oversized_part(const TomlValue& document);

}  // namespace sbatchlint::cluster::profile
