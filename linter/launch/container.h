#pragma once

#include <string_view>

#include "linter/model/body.h"

// How a job uses container runtimes.
namespace sbatchlint::launch {

constexpr std::string_view container_gpu_flags = "--nv --nvccli --rocm";

// Apptainer or Singularity; null when the command runs in neither.
const Wrapper* container_of(const Command& command);
bool may_pass_gpus(const Wrapper& container, const Command& command, const Body& body);

// Whether any command, such as a module load or an image's name, holds one of the blank-separated `signs`.
bool commands_mention(const Body& body, std::string_view signs);

bool runs_shifter(const Command& command);

}  // namespace sbatchlint::launch
