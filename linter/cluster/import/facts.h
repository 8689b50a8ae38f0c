#pragma once

#include <array>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "linter/base/result.h"
#include "linter/base/units.h"
#include "linter/model/cluster.h"

// What the readers collect. Whatever is absent is unknown.
namespace sbatchlint::cluster::importing {

using Failure = std::optional<Error>;

struct Gres {
  std::string name;
  std::string type;
  Count count = 1;

  auto operator<=>(const Gres&) const = default;
};

struct NodeFacts {
  std::optional<Count> cpus;  // these two are what jobs can have, without what is kept for the system
  std::optional<MiB> memory;
  std::optional<Count> sockets;
  std::optional<Count> threads_per_core;
  std::optional<MiB> local_disk;
  std::optional<std::vector<Gres>> gres;
  std::optional<std::vector<std::string>> features;
  bool future = false;

  auto operator<=>(const NodeFacts&) const = default;
  void fill_from(const NodeFacts& other);
};

struct PartitionFacts {
  std::optional<bool> is_default;
  std::optional<Minutes> max_time;
  std::optional<Minutes> default_time;
  std::optional<Count> min_nodes;
  std::optional<Count> max_nodes;
  std::optional<Count> max_cpus_per_node;
  ResourceSettings settings;
  std::optional<std::string> state;
  std::optional<std::string> qos;

  void fill_from(const PartitionFacts& other);
};

// Where sources disagree, the earlier one is believed.
enum class Source { scontrol, slurm_conf, sinfo };

template <typename T>
class BySource {
 public:
  T& operator[](Source source) { return facts_[static_cast<std::size_t>(source)]; }
  T merged() const {
    T all;
    for (const T& facts : facts_) all.fill_from(facts);
    return all;
  }

 private:
  std::array<T, 3> facts_;
};

struct ImportedNode {
  BySource<NodeFacts> facts;
  std::set<std::size_t> partitions;
  bool defined = false;  // by a NodeName line of slurm.conf
};

struct ImportedPartition {
  std::string name;
  BySource<PartitionFacts> facts;
  bool defined = false;  // by a PartitionName line of slurm.conf
};

// Nodes that are alike and in the same partitions.
struct NodeKind {
  NodeFacts facts;
  std::set<std::size_t> partitions;
  std::string names;  // empty for a row of sinfo that names no nodes
  std::optional<Count> count;
};

struct ClusterFacts {
  std::optional<std::string> name;
  std::optional<Release> release;
  std::optional<std::string> limit_enforcement;
  std::optional<Count> max_array_size;
  std::optional<std::vector<std::string>> gres_names;
  std::optional<std::string> select_parameters;
  std::optional<std::string> submit_plugins;
  std::optional<std::string> feature_plugins;
  ResourceSettings settings;

  void fill_from(const ClusterFacts& other);
};

class Inventory {
 public:
  // These add what they do not find.
  std::size_t partition_index(std::string_view name);
  Result<std::vector<ImportedNode*>> nodes_in(std::string_view host_list);

  // In the order of their first partition, then of their names.
  std::vector<NodeKind> node_kinds() const;

  BySource<ClusterFacts> cluster;
  std::vector<ImportedPartition> partitions;
  std::map<std::string, ImportedNode> nodes;
  std::vector<NodeKind> unnamed_nodes;
  std::optional<Release> node_release;  // the newest slurmd's
  bool whole_slurm_conf = false;        // so what it leaves out has Slurm's default
  bool some_partitions_only = false;    // the command chose among them, or cut their names short

 private:
  std::map<std::string, std::size_t, std::less<>> partition_indexes_;
  Count names_expanded_ = 0;
};

}  // namespace sbatchlint::cluster::importing
