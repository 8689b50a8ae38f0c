#include "linter/app/cli/clusters.h"

#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <map>
#include <mutex>

#include "linter/app/cli/files.h"
#include "linter/app/cli/places.h"
#include "linter/base/format.h"
#include "linter/base/text.h"
#include "linter/base/toml.h"
#include "linter/base/wildcards.h"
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
  std::vector<std::string> folders;
  const std::string listed = environment_variable("SBATCHLINT_CLUSTER_PATH");
  for (const std::string_view folder : split_words(listed, ":")) folders.emplace_back(folder);
  for (const std::string& folder : settings_folders()) folders.push_back(folder + "/clusters");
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

bool claims_host(const TomlValue& profile, std::string_view host) {
  const TomlValue* hosts = std::ranges::find(profile.children, "hosts", &TomlValue::key);
  if (hosts == profile.children.end()) return false;
  const auto matches = [&](const TomlValue& pattern) {
    return !pattern.text.empty() && matches_wildcards(to_lower(pattern.text), host);
  };
  return matches(*hosts) || std::ranges::any_of(hosts->children, matches);
}

// Reads the `hosts` key alone: parsing every profile would take longer than checking a script.
bool profile_claims_host(std::string_view profile, std::string_view host) {
  const auto begin = profile.find("\nhosts");
  if (begin == std::string_view::npos) return false;
  const auto line_end = profile.find('\n', begin + 1);
  const auto end = profile.find('[', begin) < line_end ? profile.find('\n', profile.find(']', begin)) : line_end;
  const auto table = parse_toml(std::string(profile.substr(begin, end - begin)) + "\n");
  return table && claims_host(*table, host);
}

std::string find_cluster_of_this_host() {
  char host[256] = {};
  if (gethostname(host, sizeof host - 1) != 0) return "";
  std::string builtin;
  for (const auto& [name, path] : named_clusters()) {
    if (path.empty()) {
      if (claims_host(*library().builtin_profile(name), to_lower(host))) builtin = name;
    } else if (const auto text = read_file(path); text && profile_claims_host("\n" + *text, to_lower(host))) {
      return name;
    }
  }
  return builtin;
}

}  // namespace

const std::string& cluster_of_this_host() {
  static const std::string name = find_cluster_of_this_host();
  return name;
}

const Library& library() {
  // Never destroyed: that would only delay the exit.
  static const Library* const instance = new Library(builtin_data());
  return *instance;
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
