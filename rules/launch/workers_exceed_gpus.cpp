#include <algorithm>

#include "linter/launch/step.h"
#include "linter/launch/trainer.h"
#include "linter/launch/work.h"
#include "linter/model/repairs.h"
#include "linter/model/rule.h"

namespace sbatchlint::rules::workers_exceed_gpus {
namespace {

using namespace launch;

struct Workers {
  Amount amount;
  bool per_node = true;
  bool certain = true;  // false for an option of an unknown program, whose name only suggests its meaning
};

bool runs_on_cpus(const Command& command) {
  return std::any_of(command.words.begin(), command.words.end(), [](const Word& word) {
    const std::string_view value = std::string_view(word.text).substr(word.text.find('=') + 1);
    return is_listed(value, "cpu gloo --cpu --use_cpu --use-cpu --no_cuda --no-cuda");
  });
}

// As in `deepspeed --include localhost:0,1`.
std::optional<Amount> listed_cards(const Trainer& trainer) {
  const auto list = find_option(trainer.options, "--include");
  if (!list || !has(list->value, ":") || has(list->value, "@")) return std::nullopt;
  return Amount{std::ranges::count(list->value, ',') + 1, list->span};
}

std::optional<Workers> workers_of_trainer(const Trainer& trainer, const Allocation& held) {
  auto amount = trainer.workers ? amount_of(trainer.workers) : listed_cards(trainer);
  if (!amount) return std::nullopt;
  const auto nodes = trainer.least_nodes();
  if (!trainer.syntax->counts_all_workers) {
    if (held.gpus_per_node || !(nodes > 1) || nodes != held.nodes) return Workers{*amount};
    return Workers{{times(amount->count, *nodes), amount->span}, false};  // --gpus counts the whole job
  }
  if (nodes > 0) amount->count = divide_up(amount->count, *nodes);
  return Workers{*amount, nodes > 0};
}

std::optional<Workers> workers_of_program(const Command& command) {
  auto total = find_option(command.words, "--tensor-parallel-size --tensor_parallel_size --tp-size");
  if (!total && command.name() == "vllm") total = find_option(command.words, "-tp");
  if (command.name() == "horovodrun") total = find_option(command.words, "-np --num-proc");
  if (const auto amount = amount_of(total)) return Workers{*amount, false};
  if (!command.name().starts_with("python")) return std::nullopt;
  const auto devices =
      amount_of(find_option(command.words, "--devices --trainer.devices --gpus --num_gpus --num-gpus"));
  return devices ? std::optional(Workers{*devices, false, false}) : std::nullopt;
}

void check(const Job& job, Findings& out) {
  const auto held = allocation_of(job);
  if (!held || job.request().exclusive.given()) return;
  for (const Command& command : job.body.commands) {
    if (!does_work(command) || runs_on_cpus(command)) continue;
    const auto trainer = trainer_of(command, job.body);
    const auto workers = trainer ? workers_of_trainer(*trainer, *held) : workers_of_program(command);
    if (!workers) continue;
    const auto gpus = workers->per_node ? held->most_gpus_on_a_node() : held->gpus;
    if (!(gpus > 0) || workers->amount.count <= gpus) continue;

    const std::string_view each = workers->per_node && held->nodes != 1 ? " on each node" : "";
    Finding& finding = out.add(workers->amount.span, "this starts {} GPU workers{}, but the job has {}{}",
                               workers->amount.count, each, count_of(*gpus, "GPU"), each.empty() ? "" : " there");
    finding.also(held->gpus_span, "the GPUs are requested here")
        .leads_to("a worker with no GPU of its own will stop with an error such as \"invalid device ordinal\"")
        .advise("start {}{}, or ask for {} GPUs{}", count_of(*gpus, "worker"), each, workers->amount.count, each);
    offer_replacement(finding, job.source, strf("{}", workers->amount.count), strf("{}", *gpus));
    if (!workers->certain) finding.at_most(Severity::note);
    return;
  }
}

}  // namespace

extern const Rule rule{
    .name = "workers-exceed-gpus", .severity = Severity::warning, .outcome = Outcome::fails, .check = check};

}  // namespace sbatchlint::rules::workers_exceed_gpus
