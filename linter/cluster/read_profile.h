#pragma once

#include <string_view>
#include <vector>

#include "linter/base/result.h"
#include "linter/base/toml.h"
#include "linter/model/cluster.h"

namespace sbatchlint::cluster {

// The cluster, which points into `catalogue`, or the mistakes in the profile in the order of its lines.
Result<Cluster, std::vector<Error>> read_profile(std::string_view toml, const Catalogue& catalogue);
Result<Cluster, std::vector<Error>> read_profile(const TomlValue& document, const Catalogue& catalogue);

}  // namespace sbatchlint::cluster
