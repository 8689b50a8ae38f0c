#pragma once

#include <optional>
#include <string>
#include <vector>

#include "linter/base/release.h"
#include "linter/base/span.h"

namespace sbatchlint {

// A command that compiles GPU code.
struct Build {
  Span span;
  std::optional<Release> toolkit;

  // Such as "sm_80" and "compute_80", sorted; nothing when they cannot be known.
  std::optional<std::vector<std::string>> sass_names() const { return std::nullopt; }
  std::optional<std::vector<std::string>> ptx_names() const { return std::nullopt; }
};

// How a script uses CUDA.
struct CudaUse {
  std::vector<Build> builds;
};

}  // namespace sbatchlint
