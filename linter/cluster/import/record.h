#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "linter/cluster/import/facts.h"

namespace sbatchlint::cluster::importing {

// Values by their keys in lower case. slurm.conf and scontrol mostly use the same keys.
using Record = std::map<std::string, std::string, std::less<>>;

Failure check_key_count(const Record& record);

// Each adds what the record says to `facts`.
// With `slurm_defaults`, a node that gives no CPUs or memory has what Slurm then gives it.
Failure read_node(const Record& record, bool slurm_defaults, NodeFacts& facts);
Failure read_partition(const Record& record, PartitionFacts& facts);
Failure read_cluster(const Record& record, ClusterFacts& facts);

// The items of a comma list; none for "(null)".
std::vector<std::string> comma_items(std::string_view text);
// "gpu:TYPE:4(S:0-1),scratch:no_consume:800G"
std::optional<std::vector<Gres>> parse_gres_list(std::string_view text);

}  // namespace sbatchlint::cluster::importing
