#pragma once

#include <optional>

#include "linter/launch/allocation.h"
#include "linter/launch/amount.h"

// How many processes a command starts that each want a GPU.
namespace sbatchlint::launch {

struct Workers {
  Amount amount;
  bool per_node = true;
  bool certain = true;  // false for an option of an unknown program, whose name only suggests its meaning
};

// Nothing when the command does not say, or is told to use the CPU.
std::optional<Workers> gpu_workers_of(const Command& command, const Body& body, const Allocation& held);

}  // namespace sbatchlint::launch
