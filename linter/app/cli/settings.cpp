#include "linter/app/cli/settings.h"

#include "linter/app/cli/clusters.h"
#include "linter/app/cli/files.h"
#include "linter/app/cli/places.h"
#include "linter/engine/annotations.h"
#include "rules/registry.h"

namespace sbatchlint::cli {
namespace {

// One of the places that may name a cluster.
struct Naming {
  std::string name;
  std::string source;
  std::string folder;  // from which the path of a profile starts
  std::string blame;   // begins a message about a wrong name
};

std::filesystem::path absolute_path(const std::string& path) {
  std::error_code ignored;
  return std::filesystem::absolute(path, ignored).lexically_normal();
}

std::optional<Naming> naming_in_comment(const Source& script) {
  const auto annotations = read_annotations(script);
  const Annotation* comment = find_annotation(annotations, "cluster");
  if (!comment) return std::nullopt;
  const int line = script.line_of(comment->span.begin);
  return Naming{comment->value, strf("the comment on line {}", line),
                std::filesystem::path(script.path()).parent_path().string(), strf("{}:{}: ", script.path(), line)};
}

}  // namespace

std::string SettingsFinder::File::relative(const std::string& script) const {
  if (configuration->excluded.empty() && configuration->overrides.empty()) return script;  // nothing will look
  const bool is_project_file = path.filename() == ".sbatchlint.toml";
  const std::filesystem::path whole = absolute_path(script);
  return is_project_file ? whole.lexically_relative(path.parent_path()) : whole;
}

const SettingsFinder::File* SettingsFinder::file_at(const std::string& path) const {
  const std::scoped_lock lock(mutex_);
  const auto [entry, is_new] = files_.try_emplace(path);
  if (std::error_code ignored; is_new && std::filesystem::is_regular_file(path, ignored)) {
    const auto text = read_file(path);
    entry->second = std::make_unique<File>(File{path, text ? read_configuration(*text, all_rules()) : text.error()});
  }
  return entry->second.get();
}

const SettingsFinder::File* SettingsFinder::nearest_file(const std::string& script) const {
  const std::string_view typed_folder = std::string_view(script).substr(0, script.rfind('/') + 1);
  if (const std::scoped_lock lock(mutex_); nearest_by_folder_.contains(typed_folder)) {
    return nearest_by_folder_.find(typed_folder)->second;
  }
  const File* file = nullptr;
  for (auto folder = absolute_path(script).parent_path();; folder = folder.parent_path()) {
    file = file_at(folder / ".sbatchlint.toml");
    if (file || !folder.has_relative_path()) break;
  }
  const std::scoped_lock lock(mutex_);
  return nearest_by_folder_.emplace(typed_folder, file).first->second;
}

bool SettingsFinder::excludes(const std::string& path) const {
  const File* file = nearest_file(path);
  return file && file->configuration && file->configuration->excludes(file->relative(path));
}

Result<Setup> SettingsFinder::setup_for(const Source& script) const {
  const std::string& path = script.path();
  ScriptSettings settings;
  // From the weakest to the strongest, so each overrides what went before.
  std::optional<Naming> naming;
  const auto lay_over = [&](const File* file) -> std::optional<Error> {
    if (!file) return std::nullopt;
    const std::string name = file->path.string();
    if (!file->configuration) return Error{file->configuration.error().in_file(name)};
    const ScriptSettings own = file->configuration->settings_for(file->relative(path));
    if (own.cluster) naming = {*own.cluster, name, file->path.parent_path().string(), name + ": "};
    settings.refine(own);
    return std::nullopt;
  };
  static const auto folders = settings_folders();
  for (auto folder = folders.rbegin(); folder != folders.rend(); ++folder) {
    if (const auto error = lay_over(file_at(*folder + "/config.toml"))) return *error;
  }
  if (const std::string name = environment_variable("SBATCHLINT_CLUSTER"); !name.empty()) {
    naming = {name, "SBATCHLINT_CLUSTER", "", "SBATCHLINT_CLUSTER: "};
  }
  if (const auto error = lay_over(nearest_file(path))) return *error;
  if (command_line_.cluster) {
    naming = {*command_line_.cluster, "--cluster"};
  } else if (auto comment = naming_in_comment(script)) {
    naming = std::move(comment);
  } else if (!naming && !cluster_of_this_host().empty()) {
    naming = {cluster_of_this_host(), "the name of this machine"};
  }
  settings.refine(command_line_);

  Setup setup{.submit_arguments = settings.submit_arguments.value_or(""), .selection = std::move(settings.selection)};
  if (!naming) return setup;
  const auto cluster = find_cluster(naming->name, naming->folder);
  if (!cluster) return Error{naming->blame + cluster.error().message};
  setup.cluster = *cluster;
  setup.cluster_source = naming->source;
  return setup;
}

}  // namespace sbatchlint::cli
