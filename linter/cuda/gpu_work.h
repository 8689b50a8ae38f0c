#pragma once

#include <optional>

#include "linter/model/job.h"

namespace sbatchlint::cuda {

// The word that shows that a command computes on a GPU, such as the cuda of `--device cuda`.
// Compiling and looking at the cards with nvidia-smi do not count.
std::optional<Span> gpu_work_in(const Command& command);

}  // namespace sbatchlint::cuda
