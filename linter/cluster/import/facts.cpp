#include "linter/cluster/import/facts.h"

#include <algorithm>
#include <tuple>

#include "linter/base/format.h"
#include "linter/base/hostlist.h"

namespace sbatchlint::cluster::importing {
namespace {

constexpr Count most_nodes = 100'000;
constexpr Count most_expanded_names = 100 * most_nodes;

template <typename T, typename... Members>
void fill_members(T& own, const T& other, Members... members) {
  ((own.*members = own.*members ? own.*members : other.*members), ...);
}

void fill_settings(ResourceSettings& own, const ResourceSettings& other) {
  using S = ResourceSettings;
  if (!own.default_memory_per_cpu && !own.default_memory_per_node) {
    fill_members(own, other, &S::default_memory_per_cpu, &S::default_memory_per_node);
  }
  if (!own.max_memory_per_cpu && !own.max_memory_per_node) {
    fill_members(own, other, &S::max_memory_per_cpu, &S::max_memory_per_node);
  }
  fill_members(own, other, &S::default_memory_per_gpu, &S::default_cpus_per_gpu);
}

using KindKey = std::pair<NodeFacts, std::set<std::size_t>>;

// sinfo prints a row for each state, so rows that are otherwise alike add up.
void add_unnamed_kinds(const std::vector<NodeKind>& rows, std::vector<NodeKind>& kinds) {
  std::map<KindKey, std::size_t> seen;
  for (const NodeKind& row : rows) {
    const auto [found, is_new] = seen.emplace(KindKey(row.facts, row.partitions), kinds.size());
    if (is_new) {
      kinds.push_back(row);
      continue;
    }
    std::optional<Count>& count = kinds[found->second].count;
    count = count && row.count ? std::optional(*count + *row.count) : std::nullopt;
  }
}

}  // namespace

void NodeFacts::fill_from(const NodeFacts& other) {
  using N = NodeFacts;
  fill_members(*this, other, &N::cpus, &N::memory, &N::sockets, &N::threads_per_core, &N::local_disk, &N::gres,
               &N::features, &N::future);
}

void PartitionFacts::fill_from(const PartitionFacts& other) {
  using P = PartitionFacts;
  fill_members(*this, other, &P::is_default, &P::max_time, &P::default_time, &P::min_nodes, &P::max_nodes,
               &P::max_cpus_per_node, &P::state, &P::qos);
  fill_settings(settings, other.settings);
}

void ClusterFacts::fill_from(const ClusterFacts& other) {
  using C = ClusterFacts;
  fill_members(*this, other, &C::name, &C::release, &C::limit_enforcement, &C::max_array_size, &C::gres_names,
               &C::select_parameters, &C::submit_plugins, &C::feature_plugins);
  fill_settings(settings, other.settings);
}

std::size_t Inventory::partition_index(std::string_view name) {
  const auto [found, is_new] = partition_indexes_.emplace(name, partitions.size());
  if (is_new) partitions.push_back({.name = std::string(name)});
  return found->second;
}

Result<std::vector<ImportedNode*>> Inventory::nodes_in(std::string_view host_list) {
  const auto hosts = HostList::parse(host_list);
  if (!hosts) return Error{"this is not a list of nodes: " + hosts.error().message};
  const Error too_many{strf("the input names too many nodes; the most is {}", most_nodes)};
  names_expanded_ += hosts->count();
  if (hosts->count() > most_nodes || names_expanded_ > most_expanded_names) return too_many;
  std::vector<ImportedNode*> found;
  for (const std::string& name : hosts->names()) found.push_back(&nodes[name]);
  if (std::ssize(nodes) > most_nodes) return too_many;
  return found;
}

std::vector<NodeKind> Inventory::node_kinds() const {
  std::map<KindKey, std::string> names;
  for (const auto& [name, node] : nodes) names[{node.facts.merged(), node.partitions}] += name + ",";
  std::vector<NodeKind> kinds;
  std::set<std::size_t> described;
  for (const auto& [key, list] : names) {
    const auto hosts = HostList::parse(list);
    kinds.push_back({key.first, key.second, hosts ? hosts->text() : list});
    if (key.first.cpus && key.first.gres) described.insert(key.second.begin(), key.second.end());
  }
  std::vector<NodeKind> rows = unnamed_nodes;
  std::erase_if(rows, [&](const NodeKind& row) {
    return !described.empty() && std::ranges::includes(described, row.partitions);
  });
  add_unnamed_kinds(rows, kinds);
  std::ranges::sort(kinds, {}, [](const NodeKind& kind) {
    const std::size_t first = kind.partitions.empty() ? SIZE_MAX : *kind.partitions.begin();
    return std::tuple(first, std::string_view(kind.names), kind.facts.cpus, kind.facts.memory);
  });
  return kinds;
}

}  // namespace sbatchlint::cluster::importing
