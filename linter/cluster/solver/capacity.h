#pragma once

#include <optional>
#include <span>
#include <vector>

#include "linter/cluster/solver/node_offer.h"

namespace sbatchlint::cluster {

// The nodes of one group that a job can use.
struct Pool {
  std::size_t group = 0;
  Count nodes = unbounded;
  Count required = 0;  // of them, named by --nodelist
  NodeOffer offer;
};

// What some pools can give a job together, on at most `max_nodes` nodes.
// Each amount picks its own best nodes, so a job that only a cleverer search would rule out is let through.
class Capacity {
 public:
  Capacity(std::span<const Pool> pools, Count max_nodes, const Demand& demand, const FeatureExpression& features,
           const Site& site);

  // With `taken`, the job must take a node that makes this offer, besides its required ones.
  std::optional<Obstacle> obstacle(const NodeOffer* taken = nullptr) const;

  // The sum of one amount over the required nodes, then the richest.
  struct Total {
    Count best = 0;
    Count leaving_one = 0;  // with room left for one more node
  };

 private:
  const Demand& demand_;
  bool on_one_node_;
  std::optional<Obstacle> lacking_nodes_;
  std::vector<Total> resources_;  // one for each of Demand::resources
  Total cpus_;
  Total tasks_;
};

}  // namespace sbatchlint::cluster
