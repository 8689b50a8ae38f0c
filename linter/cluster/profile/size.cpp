#include "linter/cluster/profile/size.h"

#include <algorithm>

#include "linter/base/format.h"
#include "linter/base/text.h"
#include "linter/cluster/bounds.h"

namespace sbatchlint::cluster::profile {
namespace {

std::size_t most_entries_in(const TomlValue& value, int depth) {
  if (value.kind == TomlValue::Kind::array) {
    const bool grows_with_cluster = depth == 1 ? is_one_of(value.key, {"nodes", "limits"}) : value.key == "partitions";
    return grows_with_cluster ? most_tables : most_list_items;
  }
  if (depth == 1 && value.key == "qos") return most_list_items;
  return depth == 1 && is_one_of(value.key, {"partition", "gpu"}) ? most_tables : most_table_keys;
}

std::optional<Error> oversized_within(const TomlValue& value, int depth, std::size_t& values) {
  if (++values > most_profile_values) {
    return Error{strf("the profile holds more than {} values", most_profile_values), value.line};
  }
  if (value.key.size() > longest_name) return Error{strf("a name is longer than {} bytes", longest_name), value.line};
  if (const std::size_t most = most_entries_in(value, depth); value.children.size() > most) {
    return Error{strf("{} has {} entries; the most is {}", value.key.empty() ? "this table or list" : value.key,
                      value.children.size(), most),
                 value.line};
  }
  for (const TomlValue& child : value.children) {
    if (auto error = oversized_within(child, depth + 1, values)) return error;
  }
  return std::nullopt;
}

}  // namespace

std::optional<Error> oversized_text(std::string_view toml) {
  if (toml.size() > largest_profile) return Error{strf("the profile is larger than {} MiB", largest_profile >> 20)};
  // For each of these, the TOML parser may search all the earlier ones.
  auto marks = static_cast<std::size_t>(std::ranges::count(toml, '.'));
  for (std::size_t at = toml.find("[["); at != std::string_view::npos; at = toml.find("[[", at + 2)) ++marks;
  if (marks <= most_dots_and_headings) return std::nullopt;
  return Error{strf("the profile has more than {} dots and [[headings]]", most_dots_and_headings)};
}

std::optional<Error> oversized_part(const TomlValue& document) {
  std::size_t values = 0;
  return oversized_within(document, 0, values);
}

}  // namespace sbatchlint::cluster::profile
