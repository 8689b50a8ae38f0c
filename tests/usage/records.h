#pragma once

#include <algorithm>
#include <string>

#include "linter/engine/edits.h"
#include "tests/support/harness.h"

namespace sbatchlint::test {

inline std::string script_asking(std::string_view options, std::string_view command = "srun ./simulate") {
  return strf("#!/bin/bash\n#SBATCH {}\n{}\n", options, command);
}

// The options after the fixes of the rules that read a record. The result must need no second correction.
inline std::string right_sized(std::string_view options, const std::string& record,
                               std::string_view command = "srun ./simulate") {
  const auto fixed = [&](const std::string& script) {
    std::vector<Edit> edits;
    for (const Finding& finding : lint(script, {.usage = record})) {
      const bool resizes =
          has(finding.rule, "over-requested") || has(finding.rule, "under-requested") || finding.rule == "idle-gpus";
      if (!finding.fix || !resizes) continue;
      CHECK(finding.fix->safety == Fix::Safety::unsafe);
      for (const Edit& edit : finding.fix->edits) {
        const auto same = [&](const Edit& other) { return other.span == edit.span; };
        if (std::none_of(edits.begin(), edits.end(), same)) edits.push_back(edit);
      }
    }
    return apply_edits(script, edits);
  };
  const std::string script = fixed(script_asking(options, command));
  CHECK(fixed(script) == script);
  return std::string(split_lines(script)[1].substr(std::string_view("#SBATCH ").size()));
}

}  // namespace sbatchlint::test
