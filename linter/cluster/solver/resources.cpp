#include "linter/cluster/solver/resources.h"

#include <algorithm>

#include "linter/base/text.h"

namespace sbatchlint::cluster {
namespace {

const NodeResource* uncounted_cards_of(const NodeGroup& group, const ResourceNeed& need) {
  if (!need.is_gpu() || !group.names.empty()) return nullptr;
  const auto found = std::ranges::find_if(
      group.resources, [&](const NodeResource& resource) { return !resource.count && may_serve(resource, need); });
  return found == group.resources.end() ? nullptr : &*found;
}

}  // namespace

bool may_serve(const NodeResource& resource, const ResourceNeed& need) {
  if (resource.name != need.name) return false;
  return need.type.empty() || resource.type.value_or(need.type) == need.type || contains(resource.aliases, need.type);
}

std::optional<Count> cluster_total_of(const NodeResource& resource, const Site& site) {
  if (!resource.card) return std::nullopt;
  const GpuType& card = site.cluster.gpu_types[*resource.card];
  return site.fact(card.total, card.reported, "total");
}

const NodeResource* UncountedCards::beside(const NodeGroup& group, const ResourceNeed& need) {
  const auto is_here = [&](const ResourceNeed& other) { return uncounted_cards_of(group, other) != nullptr; };
  if (!need.is_gpu() || std::ranges::none_of(demand_.resources, is_here)) return nullptr;
  const auto [entry, is_new] = by_type_.try_emplace(need.type);
  auto& by_partitions = entry->second;
  for (std::size_t at = 0; is_new && at < partition_.groups.size(); ++at) {
    const NodeGroup& other = cluster_.node_groups[partition_.groups[at]];
    if (const NodeResource* cards = uncounted_cards_of(other, need)) by_partitions.emplace(other.partitions, cards);
  }
  const auto found = by_partitions.find(group.partitions);
  return found == by_partitions.end() ? nullptr : found->second;
}

}  // namespace sbatchlint::cluster
