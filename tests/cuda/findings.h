#pragma once

#include "linter/base/format.h"
#include "tests/support/harness.h"

namespace sbatchlint::test {

// The findings of the CUDA family for a GPU job, such as "error cuda-arch-mismatch".
inline std::string cuda_findings(std::string_view gres, std::string_view body, std::string cluster = "sagehen") {
  const std::string script = strf("#!/bin/bash\n#SBATCH --partition=gpu\n#SBATCH --gres={}\n{}\n", gres, body);
  std::vector<std::string> found;
  for (const Finding& finding : lint(script, {.cluster = std::move(cluster)})) {
    if (!finding.rule.starts_with("cuda-") &&
        !is_one_of(finding.rule, {"invalid-gpu-target", "hip-arch-mismatch", "torch-wheel-mismatch", "unknown-module"}))
      continue;
    found.push_back(strf("{} {}", name_of(finding.severity), finding.rule));
  }
  return join(found, ", ");
}

}  // namespace sbatchlint::test
