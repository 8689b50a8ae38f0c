#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "linter/model/command.h"

namespace sbatchlint {

// A value that the script gives to a variable.
struct Assignment {
  std::string name;
  Word value;
  Span span;
  bool exported = false;  // programs see it: export, or NAME=value before a command
  bool always = true;
};

// An environment module that is loaded, such as cuda/12.2.1.
struct Module {
  std::string name;     // as typed: "CUDA"
  std::string version;  // what follows the first slash; empty for the site's default; may hold unknown_text
  Span span;
  bool always = true;
};

// What the shell part of a script does.
struct Body {
  std::vector<Command> commands;  // in the order in which they run; a function's commands at each call
  // False after source, eval of unknown text, an unknown command or a damaged parse, and for a script in another
  // language: then nothing can be proved absent.
  bool complete = true;

  // The assignment in force for `command`; null when the script has made none.
  const Assignment* variable(const Command& command, std::string_view name) const;
  // The modules in force for `command`, oldest first.
  std::vector<Module> modules(const Command& command) const;
};

}  // namespace sbatchlint
