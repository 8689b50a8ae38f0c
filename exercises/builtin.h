#pragma once

#include <span>

#include "linter/base/embedded.h"

namespace sbatchlint {

// Every file of the exercises in this folder, as "<name>/exercise.toml" and so on.
std::span<const EmbeddedFile> builtin_exercise_files();

}  // namespace sbatchlint
