#pragma once

#include <optional>

#include "linter/launch/allocation.h"
#include "linter/launch/amount.h"

namespace sbatchlint::launch {

// What srun, mpirun or one of their kind starts. A count is absent when it cannot be told.
struct Step {
  const Wrapper* launcher = nullptr;
  bool is_srun = false;
  bool is_mpirun = false;

  // As the launcher's own options give them.
  std::optional<OptionUse> tasks_option;
  std::optional<OptionUse> nodes_option;
  std::optional<OptionUse> tasks_per_node_option;
  std::optional<OptionUse> cpus_option;

  // With the allocation's counts filled in.
  std::optional<Count> tasks;
  std::optional<Count> nodes;

  Span span() const { return launcher->words.front().span; }
  std::optional<OptionUse> option(std::string_view names) const { return find_option(launcher->words, names); }
};

bool is_mpi_launcher(std::string_view program);
bool is_task_launcher(std::string_view program);
// The outermost wrapper that runs the command once for each task; null when there is none.
const Wrapper* task_launcher_of(const Command& command);
std::optional<Step> step_of(const Command& command, const Allocation& held);

// The allocation of a job that starts steps; nothing for any other job.
std::optional<Allocation> allocation_for_steps(const Job& job);

}  // namespace sbatchlint::launch
