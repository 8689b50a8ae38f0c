#include "linter/cuda/find_builds.h"

namespace sbatchlint::cuda {

CudaUse find_builds(const Job&) { return {}; }

}  // namespace sbatchlint::cuda
