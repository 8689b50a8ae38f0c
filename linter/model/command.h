#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "linter/base/span.h"

namespace sbatchlint {

// Stands in a word's text for a stretch that cannot be known. No script that bash can run holds this byte.
constexpr char unknown_text = '\0';

// One argument, after quotes, variables and arithmetic are folded.
struct Word {
  std::string text;                    // "--port=$(f)" is "--port=" and then unknown_text
  Span span;                           // in the command: the whole of $FLAGS for each word that it gives
  Span written_at;                     // where the text itself is typed: inside the assignment, if there was one
  bool may_split = false;              // an unquoted unknown: it may be several arguments, or none
  std::vector<std::string> variables;  // every variable expanded to make it, through other variables too

  bool known() const { return text.find(unknown_text) == std::string::npos; }
};

// A program that runs another: srun, mpirun, time, env, bash -c, apptainer exec, uv run.
struct Wrapper {
  std::string name;         // without its folder
  std::vector<Word> words;  // its own name, options and operands, up to the command that it runs
};

// A simple command, with its wrappers looked through.
struct Command {
  std::vector<Wrapper> wrappers;  // outermost first
  std::vector<Word> words;        // the program and its arguments; never empty
  Span span;
  bool always = true;  // false in a branch, a loop that may be empty, or after && or ||
  bool background = false;

  std::string_view name() const;  // without its folder; empty when unknown
  const Wrapper* wrapper(std::string_view wrapper_name) const;
};

}  // namespace sbatchlint
