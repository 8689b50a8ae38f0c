#pragma once

#include <optional>
#include <string>

#include "linter/base/units.h"
#include "linter/model/body.h"

namespace sbatchlint::advise {

// How much memory a command tells its program that it may use.
struct ProgramMemory {
  MiB size = 0;
  std::string setting;  // "-Xmx32g"
  Span span;
  bool is_java_heap = false;
};

std::optional<ProgramMemory> program_memory(const Command& command, const Body& body);

}  // namespace sbatchlint::advise
