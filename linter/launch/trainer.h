#pragma once

#include <optional>
#include <span>
#include <string_view>

#include "linter/launch/amount.h"
#include "linter/model/body.h"

namespace sbatchlint::launch {

// How one of the launchers of distributed training spells its options. Each list starts with the usual spelling.
struct TrainerSyntax {
  std::string_view name;
  std::string_view modules;  // for python -m
  std::string_view workers;
  std::string_view nodes;
  std::string_view rank;
  std::string_view address;
  bool counts_all_workers = false;  // rather than those of one node
  bool has_defaults = false;        // no file fills in what the command leaves out
  bool reaches_other_nodes = false;
};

// A command that starts one node's workers of a training run: torchrun, accelerate launch or deepspeed.
struct Trainer {
  const TrainerSyntax* syntax = nullptr;
  std::string_view name;
  Span span;
  std::span<const Word> options;  // its own, without those of the program that it runs
  std::optional<OptionUse> workers;
  std::optional<OptionUse> nodes;
  std::optional<OptionUse> rank;
  std::optional<OptionUse> address;
  bool standalone = false;
  bool assigns_ranks = false;  // its rendezvous backend numbers the nodes itself, or may do
  bool all_visible = false;    // an option that is absent has its default value

  // How many nodes it waits for: the lower end of a range such as 2:4.
  std::optional<Count> least_nodes() const;
};

std::optional<Trainer> trainer_of(const Command& command, const Body& body);

// "--nnodes", of "--nnodes --num_nodes".
inline std::string_view usual_spelling(std::string_view names) { return names.substr(0, names.find(' ')); }

}  // namespace sbatchlint::launch
