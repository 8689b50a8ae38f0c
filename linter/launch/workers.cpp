#include "linter/launch/workers.h"

#include <algorithm>

#include "linter/base/text.h"
#include "linter/launch/trainer.h"

namespace sbatchlint::launch {
namespace {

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

}  // namespace

std::optional<Workers> gpu_workers_of(const Command& command, const Body& body, const Allocation& held) {
  const auto trainer = trainer_of(command, body);
  const auto workers = trainer ? workers_of_trainer(*trainer, held) : workers_of_program(command);
  return workers && !runs_on_cpus(command) ? workers : std::nullopt;
}

}  // namespace sbatchlint::launch
