#pragma once

#include <optional>
#include <vector>

#include "linter/cluster/solver/demand.h"
#include "linter/model/placement.h"

namespace sbatchlint::cluster {

// Whether the nodes of one partition can hold a job.
struct HardwareFit {
  std::optional<Obstacle> obstacle;
  std::vector<GroupFit> groups;  // one for each of Cluster::node_groups; those of other partitions do not fit
};

HardwareFit fit_hardware(const Partition& partition, const Demand& demand, const FeatureExpression& features,
                         const Site& site);

// Adds another way to run the same job: it fits where either does, and the obstacle that came nearer stays.
void merge_into(std::optional<HardwareFit>& best, HardwareFit other);

}  // namespace sbatchlint::cluster
