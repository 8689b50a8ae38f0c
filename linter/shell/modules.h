#pragma once

#include <vector>

#include "linter/model/body.h"

namespace sbatchlint::shell {

// What is loaded after a `module` or `ml` command.
std::vector<Module> modules_after(const std::vector<Word>& command, std::vector<Module> loaded);

}  // namespace sbatchlint::shell
