#pragma once

#include "linter/base/toml.h"
#include "linter/model/cluster.h"

// Each reads its part of the top-level table, and may refer to what those above it have read.
namespace sbatchlint::cluster::profile {

void read_partitions(TomlReader& top, Cluster& cluster);
void read_hardware(TomlReader& top, const Catalogue& catalogue, Cluster& cluster, std::vector<Error>& errors);
void read_policy(TomlReader& top, Cluster& cluster);

}  // namespace sbatchlint::cluster::profile
