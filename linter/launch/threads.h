#pragma once

#include <string_view>
#include <vector>

#include "linter/launch/amount.h"
#include "linter/model/body.h"

namespace sbatchlint::launch {

// A number of threads, or of processes on one node, that a command is told to use.
struct ThreadSetting {
  std::string_view name;  // the variable or the option
  std::optional<Count> count;
  Span span;
  bool is_variable = false;
  bool certain = true;  // false for an option of an unknown program, whose name only suggests its meaning
};

std::vector<ThreadSetting> thread_settings(const Command& command, const Body& body);

// Whether it is a well-known program that runs on one node only.
bool is_threaded_tool(const Command& command);

}  // namespace sbatchlint::launch
