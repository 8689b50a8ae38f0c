#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "linter/model/cluster.h"

// The solver is optimistic: a fact or a value that is unknown is taken to be whatever lets the job run.
// So every obstacle that it finds is real, and making an option unknown is how a request is relaxed.
namespace sbatchlint::cluster {

// More than any real amount, and small enough to add to itself.
constexpr Count unbounded = Count{1} << 60;

constexpr Count plus(Count a, Count b) { return a + b < unbounded ? a + b : unbounded; }

// The ways in which Slurm releases differ. The defaults are the oldest release's.
struct Behaviour {
  bool picks_from_node_list = false;        // --nodelist may name more nodes than the job needs
  bool assumes_one_node = false;            // with no --nodes, the minimum is not raised to the partition's
  bool limits_implied_nodes = false;        // with no --nodes, the number of tasks is checked against MaxNodes
  bool rounds_added_cpus = false;           // the CPUs added for --mem are rounded up to the same number for each task
  bool skips_job_gpus_on_one_node = false;  // --gpus is not compared with the node of a one-node job
  bool charges_whole_cores = true;          // --mem-per-cpu also counts the idle threads of the last core
};

// One behaviour for a known release, else each that a release may have, the newest first.
std::vector<Behaviour> behaviours_of(std::optional<Release> release);

// A cluster as one run of the solver sees it.
struct Site {
  const Cluster& cluster;
  Behaviour behaviour;
  bool trusts_reports = true;

  bool trusts(const ReportedFacts& reported, std::string_view key) const {
    return trusts_reports || !reported.covers(key);
  }
  std::optional<Count> fact(std::optional<Count> value, const ReportedFacts& reported, std::string_view key) const {
    return trusts(reported, key) ? value : std::nullopt;
  }
};

bool is_in(const NodeGroup& group, const Partition& partition, const Cluster& cluster);

}  // namespace sbatchlint::cluster
