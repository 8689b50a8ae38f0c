#include "linter/cluster/solver/capacity.h"

#include <algorithm>
#include <functional>
#include <map>
#include <set>

#include "linter/cluster/solver/features.h"
#include "linter/cluster/solver/resources.h"

namespace sbatchlint::cluster {
namespace {

template <typename Amount>
Capacity::Total total_over(std::span<const Pool> pools, Count max_nodes, Amount amount_of) {
  std::map<Count, Count, std::greater<>> optional_nodes;  // by their amount
  Count required = 0;
  for (const Pool& pool : pools) {
    const Count amount = std::invoke(amount_of, pool.offer);
    required = plus(required, times(amount, pool.required));
    max_nodes -= std::min(max_nodes, pool.required);
    Count& alike = optional_nodes[amount];
    alike = plus(alike, pool.nodes - pool.required);
  }
  const auto with_richest = [&](Count left) {
    Count total = required;
    for (const auto& [amount, nodes] : optional_nodes) {
      const Count taken = std::min(nodes, left);
      total = plus(total, times(amount, taken));
      left -= taken;
    }
    return total;
  };
  return {with_richest(max_nodes), with_richest(std::max(max_nodes - 1, Count{0}))};
}

// Where the node counts are unknown, the number of cards in the cluster is the only ceiling.
Count cards_in_cluster(std::span<const Pool> pools, const ResourceNeed& need, const Site& site) {
  std::set<std::size_t> counted;
  Count cards = 0;
  for (const Pool& pool : pools) {
    for (const NodeResource& resource : site.cluster.node_groups[pool.group].resources) {
      if (!may_serve(resource, need) || (resource.card && !counted.insert(*resource.card).second)) continue;
      cards = plus(cards, cluster_total_of(resource, site).value_or(unbounded));
    }
  }
  return counted.empty() ? unbounded : cards;
}

std::optional<Obstacle> lacking_nodes(std::span<const Pool> pools, Count min_nodes, Count max_nodes,
                                      const FeatureExpression& features, const Site& site) {
  using Kind = Obstacle::Kind;
  Count nodes = 0;
  for (const Pool& pool : pools) nodes = plus(nodes, pool.nodes);
  if (nodes < min_nodes) return {{.kind = Kind::total_nodes, .asked = min_nodes, .available = nodes}};
  Count counted = 0;  // each term takes nodes of its own
  for (const FeatureTerm* term : counted_terms(features)) {
    counted = plus(counted, std::min(term->node_count, unbounded));
    Count having = 0;
    for (const Pool& pool : pools) {
      if (may_satisfy(site.cluster.node_groups[pool.group], *term, site)) having = plus(having, pool.nodes);
    }
    if (having < term->node_count || max_nodes < counted) return {{.kind = Kind::feature}};
  }
  return std::nullopt;
}

}  // namespace

Capacity::Capacity(std::span<const Pool> pools, Count max_nodes, const Demand& demand,
                   const FeatureExpression& features, const Site& site)
    : demand_(demand),
      on_one_node_(max_nodes == 1),
      lacking_nodes_(lacking_nodes(pools, demand.min_nodes, max_nodes, features, site)),
      cpus_(total_over(pools, max_nodes, &NodeOffer::cpus)),
      tasks_(total_over(pools, max_nodes, &NodeOffer::tasks)) {
  for (std::size_t index = 0; index < demand.resources.size(); ++index) {
    Total total = total_over(pools, demand.pools_job_resources ? unbounded : max_nodes,
                             [&](const NodeOffer& offer) { return offer.resources[index]; });
    total.best = std::min(total.best, cards_in_cluster(pools, demand.resources[index], site));
    resources_.push_back(total);
  }
}

std::optional<Obstacle> Capacity::obstacle(const NodeOffer* taken) const {
  using enum Obstacle::Kind;
  if (lacking_nodes_) return lacking_nodes_;
  // A node that is among the richest changes nothing, and any other replaces the poorest of them.
  const auto most = [&](const Total& total, auto amount_of) {
    return taken ? std::min(total.best, plus(total.leaving_one, std::invoke(amount_of, *taken))) : total.best;
  };
  for (std::size_t index = 0; index < resources_.size(); ++index) {
    const ResourceNeed& need = demand_.resources[index];
    const Count asked = demand_.least_per_job(need);
    const Count available = most(resources_[index], [&](const NodeOffer& offer) { return offer.resources[index]; });
    if (asked <= available) continue;
    const Obstacle::Kind kind = on_one_node_ ? node_resources : total_resources;
    return {{.kind = kind, .asked = asked, .available = available, .name = need.name}};
  }
  const Obstacle::Kind kind = on_one_node_ ? node_cpus : total_cpus;
  const Count cpus = most(cpus_, &NodeOffer::cpus);
  if (cpus < demand_.recorded_cpus()) return {{.kind = kind, .asked = demand_.recorded_cpus(), .available = cpus}};
  const Count tasks = most(tasks_, &NodeOffer::tasks);
  if (tasks < demand_.tasks) return {{.kind = kind, .asked = demand_.tasks, .available = tasks, .name = "task"}};
  return std::nullopt;
}

}  // namespace sbatchlint::cluster
