#pragma once

#include <optional>

#include "linter/model/job.h"

// What pip, uv, conda, Spack and setup.py are asked to install.
namespace sbatchlint::cuda {

bool installs_packages(const Command& command);
// Whether it surely compiles a Python package, as opposed to fetching a wheel.
bool installs_from_source(const Command& command);
bool installs_torch(const Command& command);

// For a command that installs PyTorch: the build that it pins, if the catalogue has it.
std::optional<WheelPin> wheel_pinned_by(const Command& command, const Catalogue& catalogue);

}  // namespace sbatchlint::cuda
