#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include "exercises/builtin.h"
#include "linter/app/wasm/commands.h"
#include "linter/base/format.h"
#include "linter/base/text.h"
#include "linter/grade/formats/formats.h"
#include "linter/grade/read_exercise.h"
#include "linter/grade/workspace_files.h"
#include "rules/registry.h"

namespace sbatchlint::wasm {
namespace {

Result<grade::Exercise> load_exercise(const std::string& name) {
  const auto files = builtin_exercise_files();
  if (!contains(grade::exercise_names(files), name)) return Error{strf("there is no exercise \"{}\"", name)};
  auto exercise = grade::read_exercise(name, grade::embedded_folder(files, name), library(), all_rules());
  if (!exercise) return Error{exercise.error().front().in_file(name)};
  return std::move(*exercise);
}

Json files_as_json(const std::vector<grade::ExerciseFile>& files) {
  Json list = Json::array();
  for (const grade::ExerciseFile& file : files) list.push_back({{"name", file.name}, {"text", file.text}});
  return list;
}

Json exercise_as_json(const grade::Exercise& exercise) {
  Json reasons = Json::array();
  for (const grade::Reason& reason : exercise.reasons) reasons.push_back({{"key", reason.key}, {"text", reason.text}});
  return {{"name", exercise.name},
          {"title", exercise.title},
          {"cluster", exercise.cluster->name},
          {"starter", exercise.starter},
          {"solution", exercise.solution},
          {"hints", exercise.hints},
          {"max_score", exercise.max_score()},
          {"reasons", reasons},
          {"files", files_as_json(grade::files_beside_work(exercise, exercise.name))}};
}

}  // namespace

Reply list_exercises(const Json&) {
  std::vector<grade::Exercise> exercises;
  for (const std::string& name : grade::exercise_names(builtin_exercise_files())) {
    auto exercise = load_exercise(name);
    if (!exercise) return exercise.error();
    exercises.push_back(std::move(*exercise));
  }
  std::ranges::sort(exercises, grade::is_taught_before);
  Json list = Json::array();
  for (const grade::Exercise& exercise : exercises) list.push_back(exercise_as_json(exercise));
  const grade::ExerciseFile marker{std::string(grade::marker_name), grade::marker_text("")};
  return Json{{"exercises", list}, {"workspace_files", files_as_json({marker})}};
}

Reply grade_work(const Json& request) {
  const auto exercise = load_exercise(request.value("exercise", ""));
  if (!exercise) return exercise.error();
  Source script(request.value("path", std::string(grade::work_name)), request.value("script", ""));
  const grade::Grade grades[] = {grade::grade_script(*exercise, std::move(script), all_rules())};
  Json titles = Json::object();
  Json hidden = Json::array();
  for (const grade::Check& check : exercise->checks) {
    titles[check.name] = check.title;
    if (check.hidden) hidden.push_back(check.name);
  }
  Json reply = Json::parse(grade::as_json({*exercise, grades}));
  reply["titles"] = titles;
  reply["hidden"] = hidden;
  return reply;
}

}  // namespace sbatchlint::wasm
