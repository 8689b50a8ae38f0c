#pragma once

#include <optional>
#include <vector>

#include "linter/cluster/solver/demand.h"
#include "linter/model/placement.h"

namespace sbatchlint::cluster {

struct TestedGroup {
  std::size_t group = 0;  // its index in Cluster::node_groups
  GroupFit result;
};

// Whether the nodes of one partition can hold a job.
struct HardwareFit {
  std::optional<Obstacle> obstacle;
  std::vector<TestedGroup> groups;  // a group is here once for each way in which it was tested
};

HardwareFit fit_hardware(const Partition& partition, const Demand& demand, const FeatureExpression& features,
                         const Site& site);

// Adds another way to run the same job: it fits where either does, and the obstacle that came nearer stays.
void merge_into(std::optional<HardwareFit>& best, HardwareFit other);

// The best result of each of Cluster::node_groups. One that was not tested does not fit.
std::vector<GroupFit> fit_of_each_group(const std::vector<TestedGroup>& tested, const Cluster& cluster);

}  // namespace sbatchlint::cluster
