#include "linter/cluster/solver/hardware.h"

#include <algorithm>
#include <iterator>

#include "linter/cluster/solver/capacity.h"
#include "linter/cluster/solver/features.h"

namespace sbatchlint::cluster {
namespace {

bool came_nearer(const Obstacle& a, const Obstacle& b) {
  return a.kind != b.kind ? a.kind > b.kind : a.available > b.available;
}

void keep_nearer(std::optional<Obstacle>& nearest, const std::optional<Obstacle>& other) {
  if (other && (!nearest || came_nearer(*other, *nearest))) nearest = other;
}

Pool pool_of(std::size_t index, const Demand& demand, const Site& site) {
  const NodeGroup& group = site.cluster.node_groups[index];
  Pool pool{.group = index, .nodes = site.fact(group.count, group.reported, "count").value_or(unbounded)};
  if (group.hosts.empty() || (!demand.required_hosts && !demand.allowed_hosts && !demand.excluded_hosts)) return pool;
  NamedInGroup named = site.named[index];
  if (!demand.excluded_hosts) named.excluded = named.both = 0;
  pool.nodes = demand.allowed_hosts ? named.required - named.both : group.hosts.count() - named.excluded;
  if (demand.required_hosts) pool.required = named.required;
  if (demand.required_hosts && named.both > 0) pool.nodes = 0;
  return pool;
}

class PartitionTest {
 public:
  PartitionTest(const Partition& partition, const Demand& demand, const FeatureExpression& features, const Site& site)
      : partition_(partition), demand_(demand), features_(features), site_(site) {
    const auto limit = site.fact(partition.max_nodes, partition.reported, "max_nodes");
    max_nodes_ = std::max(std::min(demand.max_nodes, limit.value_or(unbounded)), demand.min_nodes);
  }

  HardwareFit run() && {
    std::vector<NodeOffer> offers = offers_in(partition_, demand_, site_);
    fit_.groups.reserve(offers.size());
    for (std::size_t at = 0; at < offers.size(); ++at) test_group(partition_.groups[at], std::move(offers[at]));
    const Capacity together = capacity_of(pools_);
    // With no pool and no obstacle, the profile does not describe this partition's nodes.
    if (!fit_.obstacle) fit_.obstacle = pools_.empty() ? nearest_ : together.obstacle();
    if (fit_.obstacle) fit_.obstacle->partition = &partition_;
    const bool only_listed = demand_.required_hosts && demand_.required_hosts->count >= nodes_taken();
    for (const Pool& pool : pools_) fit_.groups.push_back({pool.group, fit_of(pool, together, only_listed)});
    return std::move(fit_);
  }

 private:
  using Kind = Obstacle::Kind;

  void test_group(std::size_t index, NodeOffer offer) {
    Pool pool = pool_of(index, demand_, site_);
    std::optional<Obstacle> obstacle = std::move(offer.obstacle);
    if (pool.nodes < std::max(pool.required, Count{1})) {
      obstacle = {.kind = Kind::node_list};
    } else if ((!obstacle || obstacle->kind > Kind::feature) &&
               !may_satisfy(site_.cluster.node_groups[index], features_, site_)) {
      obstacle = {.kind = Kind::feature};
    }
    if (!obstacle) {
      pool.offer = std::move(offer);
      pools_.push_back(std::move(pool));
      return;
    }
    if (pool.required > 0) fit_.obstacle = obstacle;
    keep_nearer(nearest_, obstacle);
    fit_.groups.push_back({index, {.fit = Fit::does_not_fit, .obstacle = std::move(obstacle)}});
  }

  Capacity capacity_of(std::span<const Pool> pools) const { return {pools, max_nodes_, demand_, features_, site_}; }

  // A group fits when the job still does with one of its nodes among the required ones.
  GroupFit fit_of(const Pool& pool, const Capacity& together, bool only_listed) const {
    if (fit_.obstacle) return {.fit = Fit::does_not_fit, .obstacle = fit_.obstacle};
    if (pool.required == 0) {
      if (only_listed) return {.fit = Fit::does_not_fit, .obstacle = Obstacle{.kind = Kind::node_list}};
      auto obstacle = max_nodes_ == 1 ? capacity_of({&pool, 1}).obstacle() : together.obstacle(&pool.offer);
      if (obstacle) return {.fit = Fit::does_not_fit, .obstacle = std::move(obstacle)};
    }
    const bool uncounted = pool.nodes == unbounded && demand_.min_nodes > 1;
    return {.fit = pool.offer.assumed || uncounted ? Fit::unknown : Fit::fits};
  }

  // A job with a node list and no node range gets further nodes only when the listed ones cannot hold it.
  Count nodes_taken() const {
    if (demand_.max_nodes != unbounded && !demand_.max_nodes_implied) return max_nodes_;
    std::vector<Pool> listed = pools_;
    for (Pool& pool : listed) pool.nodes = pool.required;
    return capacity_of(listed).obstacle() ? max_nodes_ : demand_.min_nodes;
  }

  const Partition& partition_;
  const Demand& demand_;
  const FeatureExpression& features_;
  const Site& site_;
  Count max_nodes_ = unbounded;
  std::vector<Pool> pools_;
  std::optional<Obstacle> nearest_;  // among the groups that have no pool
  HardwareFit fit_;
};

}  // namespace

HardwareFit fit_hardware(const Partition& partition, const Demand& demand, const FeatureExpression& features,
                         const Site& site) {
  std::optional<HardwareFit> best;
  for (const FeatureExpression& choice : choices_of(features)) {
    merge_into(best, PartitionTest(partition, demand, choice, site).run());
  }
  return std::move(*best);
}

void merge_into(std::optional<HardwareFit>& best, HardwareFit other) {
  if (!best) {
    best = std::move(other);
    return;
  }
  if (!other.obstacle) best->obstacle.reset();
  if (best->obstacle) keep_nearer(best->obstacle, other.obstacle);
  std::ranges::move(other.groups, std::back_inserter(best->groups));
}

std::vector<GroupFit> fit_of_each_group(const std::vector<TestedGroup>& tested, const Cluster& cluster) {
  std::vector<GroupFit> groups(cluster.node_groups.size(), {.fit = Fit::does_not_fit});
  for (const auto& [index, added] : tested) {
    GroupFit& kept = groups[index];
    if (added.fit == Fit::does_not_fit) {
      if (kept.fit == Fit::does_not_fit) keep_nearer(kept.obstacle, added.obstacle);
    } else if (kept.fit != Fit::fits) {
      kept = added;
    }
  }
  return groups;
}

}  // namespace sbatchlint::cluster
