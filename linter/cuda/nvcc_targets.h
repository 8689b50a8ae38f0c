#pragma once

#include <optional>
#include <vector>

#include "linter/cuda/nvcc_arguments.h"
#include "linter/model/build.h"

namespace sbatchlint::cuda {

// What one toolkit's nvcc makes of a command line. With neither images nor a refusal, the answer is unknown.
struct NvccVerdict {
  std::optional<std::vector<Target>> images;
  std::optional<BuildRefusal> refusal;
};

NvccVerdict nvcc_verdict(const NvccArguments& arguments, const Toolkit& toolkit, const Catalogue& catalogue);

}  // namespace sbatchlint::cuda
