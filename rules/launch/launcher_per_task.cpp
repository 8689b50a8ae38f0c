#include "linter/launch/step.h"
#include "linter/launch/trainer.h"
#include "linter/model/rule.h"

namespace sbatchlint::rules::launcher_per_task {
namespace {

using namespace launch;

// Such as `srun mpirun ./solver`.
bool report_nested_mpirun(const Command& command, const Step& step, const Allocation& held, Findings& out) {
  if (!step.is_srun || !(step.tasks > 1) || !command.tested.empty()) return false;
  for (const Wrapper& inner : command.wrappers) {
    if (!is_mpi_launcher(inner.name)) continue;
    Finding& finding = out.add(inner.words.front().span, "srun starts {} copies of {}, and each starts its own ranks",
                               *step.tasks, inner.name);
    finding.also(step.tasks_option ? step.tasks_option->span : held.tasks_span, "this sets the number of copies")
        .leads_to("the whole program will run {} times over, on the same CPUs", *step.tasks)
        .advise("use either `srun` or `{}`, not both", inner.name);
    // One copy on each node may be meant as separate runs.
    if (step.tasks == step.nodes) finding.at_most(Severity::note);
    return true;
  }
  return false;
}

void check(const Job& job, Findings& out) {
  const auto held = allocation_for_steps(job);
  if (!held) return;
  for (const Command& command : job.body.commands) {
    const auto step = step_of(command, *held);
    if (!step || !step->tasks || contains(command.tested, "SLURM_LOCALID")) continue;
    if (report_nested_mpirun(command, *step, *held, out)) return;
    const auto trainer = trainer_of(command, job.body);
    if (!trainer) continue;
    const auto nodes = step->nodes ? step->nodes : trainer->least_nodes();
    // Each copy may be meant to stand for a node of its own, or to be a run of its own.
    const bool copies_expected = trainer->least_nodes() == step->tasks;
    if (!(nodes > 0) || step->tasks <= nodes || copies_expected) continue;

    const auto& own_count = step->tasks_option ? step->tasks_option : step->tasks_per_node_option;
    Finding& finding = out.add(trainer->span, "{} starts {} copies of {} on {}, and each starts its own workers",
                               step->launcher->name, *step->tasks, trainer->name, count_of(*nodes, "node"));
    finding.also(own_count ? own_count->span : held->tasks_span, "this sets the number of copies")
        .leads_to("the copies will clash over the port and the GPUs, and the run will fail or hang")
        .advise("start one copy on each node with `{}`, and give that task all the node's CPUs and GPUs",
                step->is_srun ? "--ntasks-per-node=1" : strf("-np {}", *nodes));
    if (trainer->standalone && count_in(trainer->workers) == 1) finding.at_most(Severity::note);
    return;
  }
}

}  // namespace

extern const Rule rule{
    .name = "launcher-per-task", .severity = Severity::warning, .outcome = Outcome::fails, .check = check};

}  // namespace sbatchlint::rules::launcher_per_task
