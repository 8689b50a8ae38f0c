#pragma once

#include <optional>
#include <vector>

#include "linter/cluster/solver/demand.h"
#include "linter/model/placement.h"

namespace sbatchlint::cluster {

// The most that one node of a group can give to a job.
struct NodeOffer {
  std::optional<Obstacle> obstacle;  // when the job cannot use such a node at all
  Count cpus = 0;
  Count tasks = 0;
  std::vector<Count> resources;  // one for each of Demand::resources
  bool assumed = false;          // the profile lacks a fact that the job depends on
};

// One for each of Partition::groups.
std::vector<NodeOffer> offers_in(const Partition& partition, const Demand& demand, const Site& site);

}  // namespace sbatchlint::cluster
