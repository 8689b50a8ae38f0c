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

NodeOffer offer_of(const NodeGroup& group, const Partition& partition, const Demand& demand, const Site& site);

bool may_serve(const NodeResource& resource, const ResourceNeed& need);
// How many cards of the resource's kind the whole cluster has.
std::optional<Count> cluster_total_of(const NodeResource& resource, const Site& site);

}  // namespace sbatchlint::cluster
