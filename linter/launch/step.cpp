#include "linter/launch/step.h"

#include <algorithm>

#include "linter/base/text.h"

namespace sbatchlint::launch {
namespace {

// Whether the tasks are laid out in a way that is not followed here.
bool has_own_layout(const Step& step) {
  const auto& words = step.launcher->words;
  if (may_hide_options(words) ||
      std::any_of(words.begin(), words.end(), [](const Word& word) { return word.text == ":"; })) {
    return true;
  }
  if (step.is_srun)
    return step.option("--ntasks-per-gpu --ntasks-per-socket --ntasks-per-core --het-group").has_value();
  if (!step.is_mpirun) return true;
  return !step.tasks_option && step.option(
                                   "--map-by -map-by -npersocket --npersocket -pernode --pernode -H -host "
                                   "--host -hosts -hostfile --hostfile -machinefile --machinefile -f");
}

void fill_in_counts(Step& step, const Allocation& held) {
  const auto per_node = count_in(step.tasks_per_node_option);
  if (step.nodes_option) {
    step.nodes = count_in(step.nodes_option);
  } else if (!step.is_srun || !step.option("-w --nodelist -x --exclude -r --relative")) {
    step.nodes = held.nodes;
  }
  if (step.tasks_option) {
    step.tasks = count_in(step.tasks_option);
  } else if (step.tasks_per_node_option) {
    if (per_node && step.nodes) step.tasks = times(*per_node, *step.nodes);
  } else if (step.nodes == held.nodes) {
    step.tasks = held.tasks;
  }
  if (step.tasks_option && !step.nodes_option && !step.tasks && step.nodes != 1) step.nodes.reset();
  if (step.tasks && (step.nodes > step.tasks || step.tasks == 1)) step.nodes = step.tasks;
}

}  // namespace

bool is_mpi_launcher(std::string_view program) {
  return is_listed(program, "mpirun mpiexec mpiexec.hydra mpiexec_mpt orterun prterun");
}

bool is_task_launcher(std::string_view program) {
  return is_mpi_launcher(program) || is_listed(program, "srun jsrun aprun ibrun blaunch");
}

const Wrapper* task_launcher_of(const Command& command) {
  for (const Wrapper& wrapper : command.wrappers) {
    if (is_task_launcher(wrapper.name)) return &wrapper;
  }
  return nullptr;
}

std::optional<Step> step_of(const Command& command, const Allocation& held) {
  const Wrapper* launcher = task_launcher_of(command);
  if (!launcher) return std::nullopt;
  Step step{.launcher = launcher, .is_srun = launcher->name == "srun", .is_mpirun = is_mpi_launcher(launcher->name)};
  if (step.is_srun) {
    step.tasks_option = step.option("-n --ntasks");
    step.nodes_option = step.option("-N --nodes");
    step.tasks_per_node_option = step.option("--ntasks-per-node --tasks-per-node");
    step.cpus_option = step.option("-c --cpus-per-task");
  } else if (step.is_mpirun) {
    step.tasks_option = step.option("-n -np --n --np");
    step.tasks_per_node_option = step.option("-N -npernode --npernode -ppn --ppn -perhost");
  }
  if (!has_own_layout(step)) fill_in_counts(step, held);
  return step;
}

std::optional<Allocation> allocation_for_steps(const Job& job) {
  return std::ranges::any_of(job.body.commands, task_launcher_of) ? allocation_of(job) : std::nullopt;
}

}  // namespace sbatchlint::launch
