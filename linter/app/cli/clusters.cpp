#include "linter/app/cli/clusters.h"

#include <cstdlib>
#include <filesystem>
#include <map>
#include <mutex>

#include "linter/app/cli/files.h"
#include "linter/base/format.h"
#include "linter/base/text.h"
#include "rules/registry.h"

namespace sbatchlint::cli {
namespace {

Result<const Cluster*> read_profile_file(const std::string& path) {
  const auto text = read_file(path);
  if (!text) return Error{strf("cannot read the profile {}: {}", path, text.error().message)};
  const auto cluster = library().from_profile(*text);
  if (cluster) return *cluster;
  const auto others = static_cast<Count>(cluster.error().size()) - 1;
  return Error{cluster.error().front().in_file(path) +
               (others > 0 ? strf(" (and {})", count_of(others, "other mistake")) : "")};
}

// In the order in which they are searched.
std::vector<std::string> profile_folders() {
  const auto variable = [](const char* name) {
    const char* value = std::getenv(name);
    return std::string(value ? value : "");
  };
  std::vector<std::string> folders;
  const std::string listed = variable("SBATCHLINT_CLUSTER_PATH");
  for (const std::string_view folder : split_words(listed, ":")) folders.emplace_back(folder);
  if (const std::string config = variable("XDG_CONFIG_HOME"); config.starts_with('/')) {
    folders.push_back(config + "/sbatchlint/clusters");
  } else if (const std::string home = variable("HOME"); !home.empty()) {
    folders.push_back(home + "/.config/sbatchlint/clusters");
  }
  folders.emplace_back("/etc/sbatchlint/clusters");
  return folders;
}

Result<const Cluster*> load_cluster(const std::string& name, const std::string& path) {
  if (has(name, "/") || name.ends_with(".toml")) return read_profile_file(path);
  const auto named = named_clusters();
  if (const auto found = named.find(to_lower(name)); found != named.end()) {
    return found->second.empty() ? library().builtin(name) : read_profile_file(found->second);
  }
  std::error_code ignored;
  if (std::filesystem::is_regular_file(path, ignored)) return read_profile_file(path);
  std::vector<std::string> names;
  names.reserve(named.size());
  for (const auto& entry : named) names.push_back(entry.first);
  return unknown_cluster(name, names);
}

}  // namespace

const Library& library() {
  static const Library instance(builtin_data());
  return instance;
}

std::map<std::string, std::string> named_clusters() {
  std::map<std::string, std::string> named;
  for (const std::string& folder : profile_folders()) {
    std::error_code error;
    for (std::filesystem::directory_iterator entry(folder, error), end; !error && entry != end;
         entry.increment(error)) {
      const std::filesystem::path& path = entry->path();
      const std::string name = to_lower(path.stem().string());
      if (path.extension() == ".toml" && !name.starts_with('.')) named.emplace(name, path.string());
    }
  }
  for (const std::string& name : library().builtin_names()) named.emplace(name, "");
  return named;
}

Result<const Cluster*> find_cluster(const std::string& name, const std::string& folder) {
  if (equal_ignoring_case(name, "none")) return nullptr;
  static std::mutex mutex;
  static std::map<std::pair<std::string, std::string>, Result<const Cluster*>> loaded;
  const std::scoped_lock lock(mutex);
  const auto known = loaded.find({name, folder});
  if (known != loaded.end()) return known->second;
  const std::string path = (std::filesystem::path(folder) / name).string();
  return loaded.emplace(std::pair(name, folder), load_cluster(name, path)).first->second;
}

}  // namespace sbatchlint::cli
