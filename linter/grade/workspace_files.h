#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "linter/grade/exercise.h"

// What a learner's workspace holds: a marker file, and a folder for each exercise.
namespace sbatchlint::grade {

constexpr std::string_view work_name = "job.sh";
constexpr std::string_view marker_name = ".sbatchlint-workspace.toml";
constexpr Count workspace_format = 1;

// The README and the handouts. `name_to_grade` is the word by which `sbatchlint grade` finds the exercise.
std::vector<ExerciseFile> files_beside_work(const Exercise& exercise, const std::string& name_to_grade);

// `exercises_folder` is empty for the built-in exercises.
std::string marker_text(const std::string& exercises_folder);

}  // namespace sbatchlint::grade
