#pragma once

#include <optional>

#include "linter/model/body.h"

namespace sbatchlint::cuda {

// The word that shows that a command computes on a GPU, such as the cuda of `--device cuda`.
// Compiling and looking at the cards with nvidia-smi do not count.
std::optional<Span> gpu_work_in(const Command& command);

// These pass over commands that the script runs under a test, which may be a test for a GPU.
std::optional<Span> first_gpu_work(const Body& body);
std::optional<Span> first_likely_gpu_work(const Body& body);  // it usually needs a GPU, but can do without

}  // namespace sbatchlint::cuda
