#pragma once

#include <optional>
#include <span>
#include <vector>

#include "linter/cluster/solver/site.h"
#include "linter/model/placement.h"

namespace sbatchlint::cluster {

using Partitions = std::span<const Partition* const>;

struct Verdict {
  std::optional<Misfit> misfit;  // with no clash or remedies yet
  std::vector<GroupFit> groups;
};

// What becomes of a request in some partitions, of which there is at least one. With an unknown release, there is a
// misfit only when no release would run the job.
Verdict judge(const Request& request, Partitions partitions, const Cluster& cluster, bool trust_reports = true);

}  // namespace sbatchlint::cluster
