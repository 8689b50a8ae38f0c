#include <algorithm>

#include "linter/launch/allocation.h"
#include "linter/launch/threads.h"
#include "linter/launch/trainer.h"
#include "linter/launch/work.h"
#include "linter/model/rule.h"

namespace sbatchlint::rules::tasks_never_launched {
namespace {

using namespace launch;

// Whether the command shows that it needs a launcher to start its copies.
bool expects_ranks(const Command& command) {
  const std::string name = to_lower(command.name());
  for (const std::string_view part : split_words(name, "_-.")) {
    if (part == "mpi") return true;
  }
  const auto strategy = find_option(command.words, "--strategy --trainer.strategy");
  return is_listed(name, "vasp_std vasp_gam vasp_ncl pw.x cp2k.popt cp2k.psmp wrf.exe xhpl") ||
         (strategy && is_listed(strategy->value, "ddp fsdp deepspeed")) ||
         count_in(find_option(command.words, "--num_nodes --num-nodes --trainer.num_nodes")) > 1;
}

// Whether a program is told how many tasks there are, so that it can start them or as many threads.
bool is_told_the_size(const Command& command) {
  return std::any_of(command.words.begin(), command.words.end(), [](const Word& word) {
    return std::any_of(word.variables.begin(), word.variables.end(), [](const std::string& name) {
      return is_listed(name, "SLURM_NTASKS SLURM_NPROCS SLURM_CPUS_ON_NODE SLURM_JOB_NODELIST SLURM_NODELIST");
    });
  });
}

// Whether the work may fill all the tasks' CPUs, given that they are on one node.
bool may_fill_the_node(const Command& command, const Body& body, const Allocation& held) {
  const auto settings = thread_settings(command, body);
  return command.background || is_told_the_size(command) || trainer_of(command, body) ||
         std::any_of(settings.begin(), settings.end(), [&](const ThreadSetting& threads) {
           return !threads.count || threads.count > held.cpus_per_task;
         });
}

// Whether tasks on one node are meant as copies of the command, rather than as cores for its threads.
bool meant_as_copies(const Command& command, const Body& body, const Allocation& held) {
  if (command.wrapper("apptainer") || command.wrapper("singularity")) return false;  // the image may hold a launcher
  const auto modules = body.modules(command);
  const bool built_with_mpi = command.words.front().text.starts_with("./") &&
                              std::any_of(modules.begin(), modules.end(),
                                          [](const Module& module) { return has(to_lower(module.name), "mpi"); });
  const bool uses_mpi4py =
      command.name().starts_with("python") && std::ranges::count(modules, "mpi4py", &Module::name) > 0;
  return built_with_mpi || uses_mpi4py || held.cpus_per_task > 1 || held.gpus == held.tasks;
}

void check(const Job& job, Findings& out) {
  const auto held = allocation_of(job);
  if (!held || !(held->nodes > 1 || held->tasks > 1)) return;
  const auto work = work_confined_to_one_node(job.body);
  const auto first = [&](auto test) -> const Command* {
    const auto found = std::find_if(work.begin(), work.end(), [&](const Command* command) { return test(*command); });
    return found == work.end() ? nullptr : *found;
  };
  // launcher-node-count reports these.
  const auto waits_for_nodes = [&](const Command& command) {
    const auto trainer = trainer_of(command, job.body);
    return trainer && trainer->nodes && trainer->least_nodes() != 1;
  };
  if (work.empty() || first(waits_for_nodes)) return;

  const Command* parallel = first(expects_ranks);
  const bool several_nodes = held->nodes > 1;
  if (!several_nodes) {
    if (held->lsf && !parallel) return;  // slots are cores there, and lsf-span looks at where they are
    const bool filled = first([&](const Command& command) { return may_fill_the_node(command, job.body, *held); });
    if (held->nodes == 1 && (filled || (!parallel && !meant_as_copies(*work.back(), job.body, *held)))) return;
  }
  const Command* single =
      first([&](const Command& command) { return is_threaded_tool(command) || trainer_of(command, job.body); });
  const Command& main = parallel ? *parallel : single ? *single : *work.back();
  const std::string asked = several_nodes ? count_of(*held->nodes, "node") : count_of(*held->tasks, "task");
  Finding& finding =
      out.add(main.words.front().span, "the job asks for {}, but no launcher starts this more than once", asked);
  finding.also(several_nodes ? held->nodes_span : held->tasks_span, "requested here")
      .leads_to("{}", held->nodes == 1
                          ? "one copy will run, and the other tasks' CPUs may stay idle"
                          : "one copy will run on the first node, and whatever is on other nodes will stay idle");
  if (held->lsf) {
    finding.advise("start it with `mpirun` or `blaunch`, or keep the job on one host with `-R \"span[hosts=1]\"`");
  } else {
    finding.advise("start it with `srun`, or for a threaded program ask for `--nodes=1 --ntasks=1 --cpus-per-task={}`",
                   held->most_cpus_on_a_node() > 1 ? std::to_string(*held->most_cpus_on_a_node()) : "N");
  }
  // Any other program may start its own ranks.
  if (!several_nodes || (!parallel && !single)) finding.at_most(Severity::note);
}

}  // namespace

extern const Rule rule{
    .name = "tasks-never-launched", .severity = Severity::warning, .outcome = Outcome::wasteful, .check = check};

}  // namespace sbatchlint::rules::tasks_never_launched
