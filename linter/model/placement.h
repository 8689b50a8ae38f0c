#pragma once

#include <optional>
#include <string>
#include <vector>

#include "linter/model/cluster.h"

namespace sbatchlint {

// The request as the scheduler records it, with the cluster's defaults filled in.
struct EffectiveRequest {
  std::optional<std::string> partition;
  std::optional<Minutes> time_limit;
  std::optional<Count> nodes_min;
  std::optional<Count> tasks;
  std::optional<Count> cpus_per_task;
  std::optional<MiB> memory_per_node;
  std::optional<MiB> memory_per_cpu;
  std::optional<Count> gpus_per_node;
};

// Where one component of a job can run. Every GRES, architecture and memory rule reads this one answer.
struct Placement {
  EffectiveRequest effective;
  // The cards that the job may land on; empty when it asks for none, fits nowhere, or they are unknown.
  // With no cluster, one entry for each catalogue model that the requested type may stand for.
  std::vector<GpuType> gpus;
  Span gpu_choice;  // the part of the header that narrows the cards most: the type, else a feature or the partition
};

}  // namespace sbatchlint
