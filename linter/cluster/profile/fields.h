#pragma once

#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "linter/base/format.h"
#include "linter/base/text.h"
#include "linter/base/toml.h"
#include "linter/model/cluster.h"

// The kinds of value that several tables of a profile share. A bad value is noted and read as absent.
namespace sbatchlint::cluster::profile {

// "4", or with Slurm's binary suffixes, "800G".
std::optional<Count> parse_gres_count(std::string_view text);

std::optional<Count> read_positive(TomlReader& table, std::string_view key);
std::optional<double> read_rate(TomlReader& table, std::string_view key);
std::optional<Minutes> read_time(TomlReader& table, std::string_view key);
std::optional<Release> read_release(TomlReader& table, std::string_view key, std::string_view example);
ReportedFacts read_reported(TomlReader& table);
ResourceSettings read_settings(TomlReader& table, const ResourceSettings& inherited);
GpuAdvice read_advice(TomlReader& table, const GpuAdvice& inherited);

// The index of `name` among the `names` of the [`kind`.NAME] tables.
std::optional<std::size_t> resolve(TomlReader& table, std::string_view key, std::string_view kind,
                                   const std::string& name, const std::vector<std::string>& names);
std::vector<std::string> partition_names(const Cluster& cluster);
// The `partitions` key, in which "subcluster/*" stands for all of that sub-cluster's.
PartitionScope read_partition_list(TomlReader& table, const Cluster& cluster);

template <typename Member>
bool all_share(const std::vector<const GpuModel*>& models, Member member) {
  return !models.empty() &&
         std::ranges::all_of(models, [&](const GpuModel* model) { return model->*member == models.front()->*member; });
}

template <typename T>
std::vector<std::string> names_of(const std::vector<T>& items) {
  std::vector<std::string> names;
  names.reserve(items.size());
  for (const T& item : items) names.push_back(item.name);
  return names;
}

template <typename T>
std::optional<T> read_choice(TomlReader& table, std::string_view key,
                             std::initializer_list<std::pair<std::string_view, T>> choices) {
  const auto text = table.text(key);
  if (!text) return std::nullopt;
  std::vector<std::string> words;
  for (const auto& [word, value] : choices) {
    if (equal_ignoring_case(word, *text)) return value;
    words.push_back(toml_quoted(word));
  }
  table.fail(key, strf("{} must be {}", key, list_in_words(words, "or")));
  return std::nullopt;
}

// Calls `read(name, TomlReader&)` for each [`kind`.NAME] table.
template <typename Read>
void named_tables(TomlReader& parent, std::string_view kind, Read read) {
  parent.tables(kind, [&](TomlReader& group) {
    for (const std::string& name : group.keys()) {
      if (group.any(name)->kind == TomlValue::Kind::table && !name.empty()) {
        group.tables(name, [&](TomlReader& table) { read(name, table); });
      } else {
        group.fail(name, strf("each {0} needs a heading of its own, written [{0}.NAME]", kind));
      }
    }
  });
}

}  // namespace sbatchlint::cluster::profile
