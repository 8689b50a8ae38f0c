#include "linter/app/cli/clusters.h"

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

Result<const Cluster*> load_cluster(const std::string& name, const std::string& path) {
  if (has(name, "/") || name.ends_with(".toml")) return read_profile_file(path);
  auto builtin = library().builtin(name);
  std::error_code ignored;
  return !builtin && std::filesystem::is_regular_file(path, ignored) ? read_profile_file(path) : builtin;
}

}  // namespace

const Library& library() {
  static const Library instance(builtin_data());
  return instance;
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
