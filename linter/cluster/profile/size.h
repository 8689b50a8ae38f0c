#pragma once

#include <optional>

#include "linter/base/toml.h"

namespace sbatchlint::cluster::profile {

// The first table, list or name that is larger than a profile may have.
std::optional<Error> oversized_part(const TomlValue& document);

}  // namespace sbatchlint::cluster::profile
