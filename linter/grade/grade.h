#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "linter/grade/exercise.h"

namespace sbatchlint::grade {

enum class Status { passed, failed, skipped };
std::string_view name_of(Status status);

struct CheckResult {
  const Check* check = nullptr;
  Status status = Status::failed;
  std::string feedback;  // may quote the learner's text

  Count points() const { return status == Status::passed ? check->points : 0; }
};

// It points into the exercise.
struct Grade {
  std::string path;
  std::vector<CheckResult> checks;
  std::string note;     // the learner's own words from `# note:` comments, which are never scored
  std::string problem;  // why there was nothing to judge

  Count score() const;
};

// The script is analysed on the exercise's cluster, whatever its own comments say, and is never run.
Grade grade_script(const Exercise& exercise, Source script, std::span<const RuleEntry> rules);

// For work that is missing or cannot be read: every check fails with `problem`.
Grade grade_nothing(const Exercise& exercise, std::string path, const std::string& problem);

// What keeps an exercise from being fit to hand out. It needs hints, a starter that fails, a solution that passes,
// and wrong answers that fail exactly the checks stated.
std::vector<std::string> flaws_of(const Exercise& exercise, std::span<const RuleEntry> rules);

}  // namespace sbatchlint::grade
