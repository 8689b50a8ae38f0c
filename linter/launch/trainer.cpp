#include "linter/launch/trainer.h"

#include <algorithm>

#include "linter/base/text.h"

namespace sbatchlint::launch {
namespace {

constexpr TrainerSyntax trainer_table[] = {
    {.name = "torchrun",
     .modules = "torch.distributed.run torch.distributed.launch",
     .workers = "--nproc_per_node --nproc-per-node --nproc",
     .nodes = "--nnodes --nnode",
     .rank = "--node_rank --node-rank",
     .address = "--master_addr --master-addr",
     .has_defaults = true},
    {.name = "accelerate",
     .modules = "accelerate.commands.launch",
     .workers = "--num_processes --num-processes",
     .nodes = "--num_machines --num-machines",
     .rank = "--machine_rank --machine-rank",
     .address = "--main_process_ip --main-process-ip",
     .counts_all_workers = true},
    {.name = "deepspeed",
     .modules = "deepspeed.launcher.runner",
     .workers = "--num_gpus --num_accelerators",
     .nodes = "--num_nodes",
     .rank = "--node_rank",
     .address = "--master_addr",
     .reaches_other_nodes = true},
};

// The trainer with only its name and the words that follow it.
std::optional<Trainer> recognise_trainer(const Command& command) {
  const std::span<const Word> words = command.words;
  const std::string_view name = command.name();
  for (const TrainerSyntax& syntax : trainer_table) {
    if (name == syntax.name) {
      const bool has_verb = syntax.name == "accelerate";
      if (has_verb && (words.size() < 2 || words[1].text != "launch")) return std::nullopt;
      return Trainer{&syntax, syntax.name, words[0].span, words.subspan(has_verb ? 2 : 1)};
    }
    if (!name.empty() && !name.starts_with("python")) continue;
    for (std::size_t at = 1; at + 1 < words.size() && words[at].text.starts_with('-'); ++at) {
      const Word& module = words[at + 1];
      if (words[at].text.ends_with('m') && is_listed(module.text, syntax.modules)) {
        return Trainer{&syntax, module.text, module.span, words.subspan(at + 2)};
      }
    }
  }
  return std::nullopt;
}

std::span<const Word> before_the_program(std::span<const Word> words) {
  constexpr std::string_view switches =
      "--standalone -m --module --no_python --no-python --use_env --use-env --multi_gpu --multi-gpu";
  bool value_due = false;
  for (std::size_t at = 0; at < words.size(); ++at) {
    const std::string& text = words[at].text;
    const bool is_option = text.starts_with('-');
    if (!is_option && (text.ends_with(".py") || (!value_due && !words[at].may_split))) return words.first(at);
    value_due = is_option && !has(text, "=") && !is_listed(text, switches);
  }
  return words;
}

// torchrun takes the default of any option from a variable such as PET_NNODES.
bool sets_torchrun_defaults(const Body& body) {
  const auto found = body.variable_history.lower_bound("PET_");
  return found != body.variable_history.end() && found->first.starts_with("PET_");
}

}  // namespace

std::optional<Count> Trainer::least_nodes() const {
  if (!nodes) return all_visible ? std::optional<Count>(1) : std::nullopt;
  return parse_integer(nodes->value.substr(0, nodes->value.find(':')));
}

std::optional<Trainer> trainer_of(const Command& command, const Body& body) {
  auto trainer = recognise_trainer(command);
  if (!trainer) return std::nullopt;
  const TrainerSyntax& syntax = *trainer->syntax;
  const auto options = trainer->options = before_the_program(trainer->options);
  trainer->workers = find_option(options, syntax.workers);
  trainer->nodes = find_option(options, syntax.nodes);
  trainer->rank = find_option(options, syntax.rank);
  trainer->address = find_option(options, "--rdzv_endpoint --rdzv-endpoint");
  if (!trainer->address) trainer->address = find_option(options, syntax.address);
  trainer->standalone = find_option(options, "--standalone").has_value();

  const bool hidden = may_hide_options(options) || sets_torchrun_defaults(body);
  const auto backend = find_option(options, "--rdzv_backend --rdzv-backend");
  const auto settings = find_option(options, "--rdzv_conf --rdzv-conf");
  trainer->assigns_ranks = trainer->standalone || (backend ? backend->value != "static" : hidden) ||
                           (settings && has(settings->value, "c10d"));
  trainer->all_visible = syntax.has_defaults && !hidden;
  return trainer;
}

}  // namespace sbatchlint::launch
