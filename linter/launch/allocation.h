#pragma once

#include <optional>

#include "linter/model/job.h"

namespace sbatchlint::launch {

// What the commands of a job have to work with.
struct Allocation : Shape {
  bool lsf = false;
  bool whole_nodes = false;  // the job has every CPU and GPU of its nodes, whatever it counts
  // Many sites hand out whole nodes unasked. A job that sizes its CPUs or memory is not written for one of those.
  bool sized = false;
  std::optional<Count> cpus;  // in the whole job

  Span nodes_span;  // the directives that decide each count; empty when a default does
  Span tasks_span;
  Span cpus_span;
  Span gpus_span;

  std::optional<Count> most_cpus_on_a_node() const { return cpus_per_node ? cpus_per_node : cpus; }
  std::optional<Count> most_gpus_on_a_node() const { return gpus_per_node ? gpus_per_node : gpus; }
};

// Nothing when the header is missing, partly unreadable or heterogeneous.
std::optional<Allocation> allocation_of(const Job& job);

}  // namespace sbatchlint::launch
