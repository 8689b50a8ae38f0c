#include <algorithm>

#include "linter/app/cli/commands.h"
#include "linter/app/cli/console.h"
#include "linter/app/cli/workshop/commands.h"
#include "linter/app/cli/workshop/exercises.h"
#include "linter/base/text.h"
#include "linter/base/utf8.h"
#include "linter/grade/grade.h"
#include "rules/registry.h"

namespace sbatchlint::cli {
namespace {

int check_exercise(const fs::path& folder) {
  const auto exercise = read_exercise_folder(folder);
  for (const std::string& mistake : exercise.error()) print(printable(mistake) + "\n");
  if (!exercise) return exit_findings;
  const auto say = [&](const std::string& text) { print(printable(folder.string() + ": " + text) + "\n"); };
  const auto flaws = grade::flaws_of(*exercise, all_rules());
  for (const std::string& flaw : flaws) say(flaw);
  if (!flaws.empty()) return exit_findings;
  say(strf("no mistakes ({}, {}, {})", count_of(std::ssize(exercise->checks), "check"),
           count_of(exercise->max_score(), "point"), count_of(std::ssize(exercise->wrong_answers), "wrong answer")));
  return exit_clean;
}

}  // namespace

int check_exercises(const ExerciseArguments& arguments) {
  int status = exit_clean;
  for (const std::string& named : arguments.folders) {
    const auto folders = exercise_folders_in(named);
    if (!folders) {
      status = trouble(folders.error().message);
      continue;
    }
    for (const fs::path& folder : *folders) status = std::max(status, check_exercise(folder));
  }
  return status;
}

}  // namespace sbatchlint::cli
