#pragma once

#include <optional>
#include <string_view>

#include "linter/model/cluster.h"

// Generic resources as slurm.conf and profiles write them.
namespace sbatchlint::cluster {

// "4", or with Slurm's binary suffixes, "800G".
std::optional<Count> parse_gres_count(std::string_view text);
// name[:type][:count], with ? for a type or count that is unknown.
std::optional<NodeResource> parse_node_resource(std::string_view text);

}  // namespace sbatchlint::cluster
