#pragma once

#include "linter/model/job.h"

namespace sbatchlint::cuda {

// Reads everything in `job` but its `cuda` field, which this fills.
CudaUse find_builds(const Job& job);

}  // namespace sbatchlint::cuda
