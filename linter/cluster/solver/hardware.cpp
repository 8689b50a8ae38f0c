#include "linter/cluster/solver/hardware.h"

#include <algorithm>
#include <functional>

#include "linter/base/text.h"
#include "linter/cluster/solver/features.h"
#include "linter/cluster/solver/node_offer.h"
#include "linter/cluster/solver/options.h"

namespace sbatchlint::cluster {
namespace {

// The nodes of one group that a job can use.
struct Pool {
  std::size_t group = 0;
  Count nodes = unbounded;
  Count required = 0;  // of them, named by --nodelist
  NodeOffer offer;
};

bool came_nearer(const Obstacle& a, const Obstacle& b) {
  return a.kind != b.kind ? a.kind > b.kind : a.available > b.available;
}

void keep_nearer(std::optional<Obstacle>& nearest, const std::optional<Obstacle>& other) {
  if (other && (!nearest || came_nearer(*other, *nearest))) nearest = other;
}

Pool pool_of(std::size_t index, const Demand& demand, const Site& site) {
  const NodeGroup& group = site.cluster.node_groups[index];
  Pool pool{.group = index, .nodes = site.fact(group.count, group.reported, "count").value_or(unbounded)};
  if (!demand.required_hosts && !demand.allowed_hosts && !demand.excluded_hosts) return pool;
  std::optional<HostList> hosts = hosts_in(group.names);
  if (!hosts) return pool;
  if (demand.required_hosts) pool.required = hosts->intersection(*demand.required_hosts).count();
  if (demand.allowed_hosts) hosts = hosts->intersection(*demand.allowed_hosts);
  if (demand.excluded_hosts) hosts = hosts->without(*demand.excluded_hosts);
  const bool excludes_required =
      demand.required_hosts && hosts->intersection(*demand.required_hosts).count() < pool.required;
  pool.nodes = excludes_required ? 0 : hosts->count();
  return pool;
}

// The sum of one amount over the best nodes that the job may take: the required ones, then the richest.
// Each amount picks its own best nodes, so a job that only a cleverer search would rule out is let through.
template <typename Amount>
Count best_total(const std::vector<Pool>& pools, Count max_nodes, Amount amount_of) {
  std::vector<std::pair<Count, Count>> optional_nodes;
  Count total = 0;
  for (const Pool& pool : pools) {
    total = plus(total, times(amount_of(pool.offer), pool.required));
    max_nodes -= std::min(max_nodes, pool.required);
    optional_nodes.emplace_back(amount_of(pool.offer), pool.nodes - pool.required);
  }
  std::ranges::sort(optional_nodes, std::greater{});
  for (const auto& [amount, nodes] : optional_nodes) {
    const Count taken = std::min(nodes, max_nodes);
    total = plus(total, times(amount, taken));
    max_nodes -= taken;
  }
  return total;
}

class PartitionTest {
 public:
  PartitionTest(const Partition& partition, const Demand& demand, const FeatureExpression& features, const Site& site)
      : partition_(partition), demand_(demand), features_(features), site_(site) {
    const auto limit = site.fact(partition.max_nodes, partition.reported, "max_nodes");
    max_nodes_ = std::max(std::min(demand.max_nodes, limit.value_or(unbounded)), demand.min_nodes);
  }

  HardwareFit run() && {
    fit_.groups.resize(site_.cluster.node_groups.size(), {.fit = Fit::does_not_fit});
    std::optional<Obstacle> nearest;
    for (std::size_t index = 0; index < fit_.groups.size(); ++index) {
      if (!is_in(site_.cluster.node_groups[index], partition_, site_.cluster)) continue;
      test_group(index);
      keep_nearer(nearest, fit_.groups[index].obstacle);
    }
    // With no pool and no obstacle, the profile does not describe this partition's nodes.
    if (!fit_.obstacle) fit_.obstacle = pools_.empty() ? nearest : obstacle_of(pools_);
    if (fit_.obstacle) fit_.obstacle->partition = &partition_;
    for (const Pool& pool : pools_) fit_.groups[pool.group] = fit_of(pool);
    return std::move(fit_);
  }

 private:
  using Kind = Obstacle::Kind;

  void test_group(std::size_t index) {
    Pool pool = pool_of(index, demand_, site_);
    const NodeGroup& group = site_.cluster.node_groups[index];
    pool.offer = offer_of(group, partition_, demand_, site_);
    std::optional<Obstacle>& obstacle = fit_.groups[index].obstacle;
    obstacle = pool.offer.obstacle;
    if (pool.nodes < std::max(pool.required, Count{1})) {
      obstacle = {.kind = Kind::node_list};
    } else if ((!obstacle || obstacle->kind > Kind::feature) && !may_satisfy(group, features_, site_)) {
      obstacle = {.kind = Kind::feature};
    }
    if (!obstacle) {
      pools_.push_back(std::move(pool));
    } else if (pool.required > 0) {
      fit_.obstacle = obstacle;
    }
  }

  // Where the node counts are unknown, the number of cards in the cluster is the only ceiling.
  Count cards_in_cluster(const std::vector<Pool>& pools, const ResourceNeed& need) const {
    std::vector<std::size_t> counted;
    Count cards = 0;
    for (const Pool& pool : pools) {
      for (const NodeResource& resource : site_.cluster.node_groups[pool.group].resources) {
        if (!may_serve(resource, need) || (resource.card && contains(counted, *resource.card))) continue;
        cards = plus(cards, cluster_total_of(resource, site_).value_or(unbounded));
        if (resource.card) counted.push_back(*resource.card);
      }
    }
    return counted.empty() ? unbounded : cards;
  }

  std::optional<Obstacle> lacking_nodes(const std::vector<Pool>& pools) const {
    const Count nodes = best_total(pools, unbounded, [](const NodeOffer&) { return Count{1}; });
    if (nodes < demand_.min_nodes) return {{.kind = Kind::total_nodes, .asked = demand_.min_nodes, .available = nodes}};
    Count counted = 0;  // each term takes nodes of its own
    for (const FeatureTerm* term : counted_terms(features_)) {
      counted = plus(counted, std::min(term->node_count, unbounded));
      Count having = 0;
      for (const Pool& pool : pools) {
        if (may_satisfy(site_.cluster.node_groups[pool.group], *term, site_)) having = plus(having, pool.nodes);
      }
      if (having < term->node_count || max_nodes_ < counted) return {{.kind = Kind::feature}};
    }
    return std::nullopt;
  }

  std::optional<Obstacle> lacking_resources(const std::vector<Pool>& pools) const {
    for (std::size_t index = 0; index < demand_.resources.size(); ++index) {
      const ResourceNeed& need = demand_.resources[index];
      const Count asked = demand_.least_per_job(need);
      const auto supply = [&](const NodeOffer& offer) { return offer.resources[index]; };
      const Count nodes = demand_.pools_job_resources ? unbounded : max_nodes_;
      const Count available = std::min(best_total(pools, nodes, supply), cards_in_cluster(pools, need));
      if (asked <= available) continue;
      const Kind kind = max_nodes_ == 1 ? Kind::node_resources : Kind::total_resources;
      return {{.kind = kind, .asked = asked, .available = available, .name = need.name}};
    }
    return std::nullopt;
  }

  std::optional<Obstacle> lacking_cpus(const std::vector<Pool>& pools) const {
    const Kind kind = max_nodes_ == 1 ? Kind::node_cpus : Kind::total_cpus;
    const Count tasks = best_total(pools, max_nodes_, [](const NodeOffer& offer) { return offer.tasks; });

    const Count cpus = best_total(pools, max_nodes_, [](const NodeOffer& offer) { return offer.cpus; });
    if (cpus < demand_.least_cpus()) return {{.kind = kind, .asked = demand_.least_cpus(), .available = cpus}};
    if (tasks < demand_.tasks) return {{.kind = kind, .asked = demand_.tasks, .available = tasks, .name = "task"}};
    return std::nullopt;
  }

  std::optional<Obstacle> obstacle_of(const std::vector<Pool>& pools) const {
    if (auto obstacle = lacking_nodes(pools)) return obstacle;
    if (auto obstacle = lacking_resources(pools)) return obstacle;
    return lacking_cpus(pools);
  }

  // A group fits when the job still does with one of its nodes among the required ones.
  GroupFit fit_of(const Pool& pool) const {
    if (fit_.obstacle) return {.fit = Fit::does_not_fit, .obstacle = fit_.obstacle};
    if (pool.required == 0) {
      if (demand_.required_hosts && demand_.required_hosts->count() >= nodes_taken()) {
        return {.fit = Fit::does_not_fit, .obstacle = Obstacle{.kind = Kind::node_list}};
      }
      std::vector<Pool> pools = max_nodes_ == 1 ? std::vector{pool} : pools_;
      std::ranges::find(pools, pool.group, &Pool::group)->required = 1;
      if (auto obstacle = obstacle_of(pools)) return {.fit = Fit::does_not_fit, .obstacle = std::move(obstacle)};
    }
    const bool uncounted = pool.nodes == unbounded && demand_.min_nodes > 1;
    return {.fit = pool.offer.assumed || uncounted ? Fit::unknown : Fit::fits};
  }

  // A job with a node list and no node range gets further nodes only when the listed ones cannot hold it.
  Count nodes_taken() const {
    if (demand_.max_nodes != unbounded && !demand_.max_nodes_implied) return max_nodes_;
    std::vector<Pool> listed = pools_;
    for (Pool& pool : listed) pool.nodes = pool.required;
    return obstacle_of(listed) ? max_nodes_ : demand_.min_nodes;
  }

  const Partition& partition_;
  const Demand& demand_;
  const FeatureExpression& features_;
  const Site& site_;
  Count max_nodes_ = unbounded;
  std::vector<Pool> pools_;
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
  for (std::size_t index = 0; index < other.groups.size(); ++index) {
    GroupFit& kept = best->groups[index];
    const GroupFit& added = other.groups[index];
    if (added.fit == Fit::does_not_fit) {
      if (kept.fit == Fit::does_not_fit) keep_nearer(kept.obstacle, added.obstacle);
    } else if (kept.fit != Fit::fits) {
      kept = added;
    }
  }
}

}  // namespace sbatchlint::cluster
