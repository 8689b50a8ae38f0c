#include <algorithm>

#include "linter/launch/step.h"
#include "linter/model/rule.h"

namespace sbatchlint::rules::step_exceeds_allocation {
namespace {

using namespace launch;

// Something of which a step wants more than the job has.
struct Excess {
  Span span;
  std::string wanted;
  std::string held;
  Span held_span;
  std::string help;
  bool likely = true;  // false when it depends on the site, or on options given on submission
};

std::optional<Excess> excess_nodes(const Step& step, const Allocation& held) {
  const auto nodes = amount_of(step.nodes_option);
  if (!nodes || !held.nodes || nodes->count <= held.nodes) return std::nullopt;
  return Excess{nodes->span,
                count_of(nodes->count, "node"),
                std::to_string(*held.nodes),
                held.nodes_span,
                strf("ask for `--nodes={}` in the header, or leave the option out", nodes->count),
                !held.nodes_span.empty()};
}

std::optional<Excess> excess_cpus(const Step& step, const Allocation& held) {
  const auto& option = step.cpus_option    ? step.cpus_option
                       : step.tasks_option ? step.tasks_option
                                           : step.tasks_per_node_option;
  if (!option || !held.cpus || step.option("-O --overcommit -s --oversubscribe")) return std::nullopt;
  if (!held.sized && (step.cpus_option || held.tasks_span.empty())) return std::nullopt;
  // Whether a step inherits the job's CPUs per task depends on the release, so count the least.
  const Count wanted = times(step.tasks.value_or(1), count_in(step.cpus_option).value_or(1));
  if (wanted <= held.cpus) return std::nullopt;
  return Excess{
      option->span,
      count_of(wanted, "CPU"),
      std::to_string(*held.cpus),
      held.cpus_span,
      "raise `--ntasks` or `--cpus-per-task` in the header, or use `$SLURM_NTASKS` and `$SLURM_CPUS_PER_TASK` here",
      held.sized && !held.cpus_span.empty()};
}

std::optional<Excess> excess_gpus(const Step& step, const Allocation& held) {
  struct Way {
    std::string_view options;
    std::optional<Count> most;
    Count copies = 1;
  };
  for (const Way& way : {Way{"--gres --gpus-per-node", held.most_gpus_on_a_node()}, Way{"-G --gpus", held.gpus},
                         Way{"--gpus-per-task", held.gpus, step.tasks.value_or(1)}}) {
    const auto option = step.option(way.options);
    if (!option || !way.most || has(option->value, ",")) continue;
    if (option->name == "--gres" && !option->value.starts_with("gpu:")) continue;
    const auto each = amount_of(option->value.substr(option->value.rfind(':') + 1), option->span);
    if (!each || times(each->count, way.copies) <= way.most) continue;
    return Excess{option->span,
                  count_of(times(each->count, way.copies), "GPU"),
                  way.most == 0 ? "none" : std::to_string(*way.most),
                  held.gpus_span,
                  "ask for the GPUs in the header: a step can only use what the job has",
                  way.most > 0};
  }
  return std::nullopt;
}

std::optional<Excess> excess_memory(const Step& step, const Allocation& held, const Request& request) {
  const auto option = step.option("--mem");
  if (!option || !held.memory_per_node) return std::nullopt;
  const auto size = all_digits(option->value) ? parse_integer(option->value) : parse_size(option->value);
  if (size <= held.memory_per_node) return std::nullopt;
  return Excess{option->span, size_in_words(*size), size_in_words(*held.memory_per_node), memory_option(request).span(),
                strf("ask for `--mem={}` in the header, or leave the option out", size_as_option(*size))};
}

std::optional<Excess> excess_of_srun(const Step& step, const Allocation& held, const Request& request) {
  if (held.lsf) return std::nullopt;
  auto excess = excess_nodes(step, held);
  if (held.whole_nodes) return excess;
  if (!excess && request.overcommit.absent()) excess = excess_cpus(step, held);
  if (!excess) excess = excess_gpus(step, held);
  return excess ? excess : excess_memory(step, held, request);
}

bool chooses_its_own_slots(const Step& step, const Command& command, const Body& body) {
  const auto& words = step.launcher->words;
  return step.option("-H -host --host -hosts -hostfile --hostfile -machinefile --machinefile -f --use-hwthread-cpus") ||
         std::any_of(words.begin(), words.end(),
                     [](const Word& word) { return has(to_lower(word.text), "oversubscribe"); }) ||
         body.variable(command, "OMPI_MCA_rmaps_base_oversubscribe") ||
         body.variable(command, "PRTE_MCA_rmaps_default_mapping_policy");
}

std::optional<Excess> excess_of_mpirun(const Step& step, const Allocation& held, const Command& command,
                                       const Body& body) {
  const auto ranks = amount_of(step.tasks_option);
  if (!ranks || !held.tasks || ranks->count <= held.tasks || held.whole_nodes ||
      (!held.sized && held.tasks_span.empty() && !held.nodes_span.empty() && held.nodes != 1) ||
      chooses_its_own_slots(step, command, body)) {
    return std::nullopt;
  }
  // Open MPI counts tasks, and refuses. Other libraries go ahead, which is harmless while there are CPUs.
  const auto modules = body.modules(command);
  const bool open_mpi = std::any_of(modules.begin(), modules.end(), [](const Module& module) {
    return has(to_lower(module.name + module.version), "openmpi");
  });
  return Excess{ranks->span,
                count_of(ranks->count, "rank"),
                count_of(*held.tasks, held.lsf ? "slot" : "task"),
                held.tasks_span,
                held.lsf ? strf("ask for `-n {}`, or start `$LSB_DJOB_NUMPROC` ranks", ranks->count)
                         : strf("ask for `--ntasks={}`, or start `$SLURM_NTASKS` ranks", ranks->count),
                !held.tasks_span.empty() && (open_mpi || (held.cpus && ranks->count > held.cpus))};
}

void check(const Job& job, Findings& out) {
  const auto held = allocation_for_steps(job);
  if (!held) return;
  for (const Command& command : job.body.commands) {
    const auto step = step_of(command, *held);
    if (!step || (!step->is_srun && !step->is_mpirun)) continue;
    const auto excess =
        step->is_srun ? excess_of_srun(*step, *held, job.request()) : excess_of_mpirun(*step, *held, command, job.body);
    if (!excess) continue;
    Finding& finding =
        out.add(excess->span, "{} asks for {}, but the job has {}", step->launcher->name, excess->wanted, excess->held);
    finding.also(excess->held_span, "the job's request")
        .leads_to("{}", step->is_srun
                            ? "srun will refuse to start the step"
                            : "Open MPI will stop with \"not enough slots\"; other libraries crowd the ranks together")
        .advise("{}", excess->help);
    if (!excess->likely || !command.tested.empty()) finding.at_most(Severity::note);
    return;
  }
}

}  // namespace

extern const Rule rule{
    .name = "step-exceeds-allocation", .severity = Severity::warning, .outcome = Outcome::fails, .check = check};

}  // namespace sbatchlint::rules::step_exceeds_allocation
