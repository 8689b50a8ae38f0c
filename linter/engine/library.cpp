#include "linter/engine/library.h"

#include <stdexcept>

#include "linter/base/format.h"
#include "linter/base/text.h"
#include "linter/cluster/read_profile.h"
#include "linter/cuda/read_catalogue.h"

namespace sbatchlint {

constexpr std::string_view profile_folder = "clusters/";
constexpr std::string_view profile_extension = ".toml";

Error unknown_cluster(std::string_view name, const std::vector<std::string>& names) {
  const auto nearest = nearest_name(name, names);
  return Error{strf("unknown cluster \"{}\"{}; give {}, the path of a profile, or none", name,
                    nearest ? strf(" (did you mean {}?)", *nearest) : "", join(names, ", "))};
}

Library::Library(std::span<const EmbeddedFile> data) : data_(data) {
  auto catalogue = cuda::read_catalogue(*find_embedded(data, "gpus.toml"), *find_embedded(data, "cuda.toml"));
  if (!catalogue) throw std::logic_error(catalogue.error().in_file("the built-in GPU tables"));
  catalogue_ = std::move(*catalogue);
}

std::vector<std::string> Library::builtin_names() const {
  std::vector<std::string> names;
  for (const EmbeddedFile& file : data_) {
    if (!file.path.starts_with(profile_folder)) continue;
    const std::string_view file_name = base_name(file.path);
    names.emplace_back(file_name.substr(0, file_name.size() - profile_extension.size()));
  }
  return names;
}

Result<const Cluster*> Library::builtin(std::string_view name) const {
  const std::string path = strf("{}{}{}", profile_folder, to_lower(name), profile_extension);
  const auto text = find_embedded(data_, path);
  if (!text) return unknown_cluster(name, builtin_names());
  const auto cluster = from_profile(*text);
  if (!cluster) return Error{cluster.error().front().in_file(path)};
  return *cluster;
}

Result<const Cluster*, std::vector<Error>> Library::from_profile(std::string_view toml) const {
  const std::scoped_lock lock(mutex_);
  if (const auto known = clusters_by_text_.find(toml); known != clusters_by_text_.end()) return &known->second;
  auto cluster = cluster::read_profile(toml, catalogue_);
  if (!cluster) return cluster.error();
  return &clusters_by_text_.emplace(toml, std::move(*cluster)).first->second;
}

}  // namespace sbatchlint
