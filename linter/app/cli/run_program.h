#pragma once

#include <string>
#include <vector>

#include "linter/base/result.h"

namespace sbatchlint::cli {

// Runs a program from PATH, with no shell and no input, and returns its standard output. Its complaints go to our
// standard error. The error names the command.
Result<std::string> run_program(std::vector<std::string> words);

}  // namespace sbatchlint::cli
