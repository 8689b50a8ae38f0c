#include <algorithm>

#include "linter/launch/step.h"
#include "linter/launch/threads.h"
#include "linter/launch/work.h"
#include "linter/model/repairs.h"
#include "linter/model/rule.h"

namespace sbatchlint::rules::threads_exceed_cpus {
namespace {

using namespace launch;

// The most CPUs that one copy of a command can have to itself.
std::optional<Count> cpus_for(const std::optional<Step>& step, const Allocation& held) {
  const auto on_node = held.most_cpus_on_a_node();
  if (!step) return on_node;
  if (step->cpus_option) return count_in(step->cpus_option);
  if (!step->tasks || !held.cpus || !on_node) return on_node;
  return std::min(*on_node, std::max(*held.cpus / std::max<Count>(*step->tasks, 1), held.cpus_per_task.value_or(1)));
}

void report(const Job& job, const ThreadSetting& threads, Count cpus, const std::optional<Step>& step,
            const Allocation& held, Findings& out) {
  Finding& finding = out.add(threads.span, "{} asks for {} threads, but {} has {}", threads.name, *threads.count,
                             step ? "each task" : "the job", count_of(cpus, "CPU"));
  finding.also(step && step->cpus_option ? step->cpus_option->span : held.cpus_span, "the CPUs are requested here")
      .leads_to("the threads will take turns on the CPUs, which is slower than running fewer");
  offer_replacement(finding, job.source, strf("{}", *threads.count), strf("{}", cpus));
  if (held.lsf) {
    finding.advise("use {}, or ask for {} slots on one host{}", count_of(cpus, "thread"), *threads.count,
                   step ? " for each task" : "");
  } else {
    finding.advise("ask for the CPUs with `--cpus-per-task`, and use `$SLURM_CPUS_PER_TASK` as the number of threads");
  }
  if (!threads.certain || !held.sized) finding.at_most(Severity::note);
}

void check(const Job& job, Findings& out) {
  const auto held = allocation_of(job);
  const Request& request = job.request();
  if (!held || held->whole_nodes || request.overcommit.given() || request.oversubscribe.given() ||
      request.cores_per_socket.given() || request.threads_per_core.or_default(1) != 1) {
    return;
  }
  // Counting only nodes is how whole nodes are asked for, though one node is often written out of habit.
  if (!held->sized && request.nodes.given() && held->nodes != 1 && held->tasks_span.empty()) return;
  const auto& commands = job.body.commands;
  const bool launches = std::any_of(commands.begin(), commands.end(), task_launcher_of);
  for (const Command& command : commands) {
    if (!does_work(command)) continue;
    const auto step = step_of(command, *held);
    if (step && !step->is_srun && !step->is_mpirun) continue;
    const auto cpus = cpus_for(step, *held);
    for (const ThreadSetting& threads : thread_settings(command, job.body)) {
      // A variable is meant for the launched program, not for the helpers around it.
      if (threads.is_variable && launches && !step) continue;
      if (cpus > 0 && threads.count > cpus) return report(job, threads, *cpus, step, *held, out);
    }
  }
}

}  // namespace

extern const Rule rule{
    .name = "threads-exceed-cpus", .severity = Severity::warning, .outcome = Outcome::wasteful, .check = check};

}  // namespace sbatchlint::rules::threads_exceed_cpus
