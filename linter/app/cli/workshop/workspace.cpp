#include "linter/app/cli/workshop/workspace.h"

#include "linter/app/cli/files.h"
#include "linter/app/cli/workshop/submission.h"
#include "linter/base/toml.h"

namespace sbatchlint::cli {
namespace {

constexpr std::string_view marker_name = ".sbatchlint-workspace.toml";
constexpr Count workspace_format = 1;

std::string readme_of(const LoadedExercise& exercise) {
  std::string text = strf("# {}\n\n{}\n", exercise.title, exercise.brief);
  if (!exercise.reasons.empty()) {
    text += strf("\n## Reasons\n\nChoose one, and write its letter in {} after `# reason:`.\n\n", work_name);
    for (const grade::Reason& reason : exercise.reasons) text += strf("- **{}**: {}\n", reason.key, reason.text);
  }
  std::vector<std::string> handouts;
  for (const grade::ExerciseFile& handout : exercise.handouts) add_unique(handouts, "`" + handout.name + "`");
  text += strf("\n## Checking your work\n\nEdit `{}` in this folder. It is judged as a job on {}, and is never run.\n",
               work_name, exercise.cluster->name);
  if (!handouts.empty()) text += strf("Beside it you have {}.\n", list_in_words(handouts, "and"));

  // `grade` takes a built-in name for the built-in exercise, whatever a learner's files say.
  const bool is_shadowed = !exercise.folder.empty() && contains(builtin_exercise_names(), to_lower(exercise.name));
  const std::string name = shell_word(exercise.name);
  return text + strf(R"(From the folder above this one:

```bash
sbatchlint grade {0} {1}/{2}
sbatchlint exercise hint {1}
```

`sbatchlint exercise watch` grades each time you save. `sbatchlint exercise reset {1}`
starts again, and keeps a copy of your work.
)",
                     is_shadowed ? shell_word(exercise.folder.string()) : name, name, work_name);
}

Result<Workspace> read_marker(const fs::path& root) {
  const auto text = read_file((root / marker_name).string());
  if (!text) return text.error();
  const auto table = parse_toml(*text);
  if (!table) return table.error();
  std::vector<Error> errors;
  Workspace workspace{.root = root};
  {
    TomlReader marker(*table, errors);
    const auto format = marker.count("format");
    if (format > workspace_format) return Error{strf("format {} needs a newer sbatchlint", *format)};
    if (format != workspace_format) marker.fail("format", strf("begin the file with format = {}", workspace_format));
    if (const auto folder = marker.text("exercises")) workspace.exercises_folder = root / *folder;
  }
  if (!errors.empty()) return errors.front();
  return workspace;
}

}  // namespace

fs::path Workspace::work_of(const grade::Exercise& exercise) const { return folder_of(exercise) / work_name; }

Result<bool> Workspace::add(const LoadedExercise& exercise) const {
  std::vector<grade::ExerciseFile> files = {{std::string(work_name), exercise.starter},
                                            {"README.md", readme_of(exercise)}};
  files.insert(files.end(), exercise.handouts.begin(), exercise.handouts.end());
  bool added = false;
  for (const grade::ExerciseFile& file : files) {
    const auto created = create_file(folder_of(exercise) / file.name, file.text);
    if (!created) return created;
    added = added || *created;
  }
  return added;
}

std::optional<Error> Workspace::mark() const {
  std::string text =
      strf("# `sbatchlint exercise` finds this workspace by this file.\nformat = {}\n", workspace_format);
  if (!exercises_folder.empty()) text += strf("exercises = {}\n", toml_quoted(exercises_folder.string()));
  const auto created = create_file(root / marker_name, text);
  return created ? std::nullopt : std::optional(created.error());
}

MaybeWorkspace workspace_at(const fs::path& root) {
  if (!is_present(root / marker_name)) return std::optional<Workspace>();
  const auto workspace = read_marker(root);
  if (!workspace) return Error{workspace.error().in_file((root / marker_name).string())};
  return std::optional(*workspace);
}

MaybeWorkspace surrounding_workspace() {
  std::error_code ignored;
  for (fs::path folder = fs::current_path(ignored);; folder = folder.parent_path()) {
    auto workspace = workspace_at(folder);
    if (!workspace || *workspace || !folder.has_relative_path()) return workspace;
  }
}

std::string from_here(const fs::path& path) {
  std::error_code ignored;
  return path.lexically_proximate(fs::current_path(ignored)).string();
}

}  // namespace sbatchlint::cli
