#pragma once

#include <optional>
#include <span>
#include <vector>

#include "linter/cluster/solver/hardware.h"
#include "linter/model/placement.h"

namespace sbatchlint::cluster {

using Partitions = std::span<const Partition* const>;

struct Verdict {
  std::optional<Misfit> misfit;  // with no clash or remedies yet
  std::vector<TestedGroup> groups;
};

// Judges a request, and others that differ from it in anything but the nodes that they name.
class Judge {
 public:
  Judge(const Request& request, const Cluster& cluster);

  // What becomes of a request in some partitions, of which there is at least one. With an unknown release, there is a
  // misfit only when no release would run the job.
  Verdict operator()(const Request& request, Partitions partitions, bool trust_reports = true) const;

  const Cluster& cluster() const { return cluster_; }

 private:
  const Cluster& cluster_;
  std::vector<Behaviour> behaviours_;
  NamedHosts hosts_;
  std::vector<NamedInGroup> named_;
};

}  // namespace sbatchlint::cluster
