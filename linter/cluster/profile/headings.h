#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "linter/base/toml.h"

namespace sbatchlint::cluster::profile {

// The names of the [kind.NAME] tables of one kind, by which other tables refer to them.
class Headings {
 public:
  explicit Headings(std::string_view kind) : kind_(kind) {}

  // The index of `name`, which is added if it is new.
  std::size_t add(const std::string& name);
  // The index of `name`, or else a mistake at `key`.
  std::optional<std::size_t> resolve(TomlReader& table, std::string_view key, const std::string& name);

  const std::vector<std::string>& names() const { return names_; }

 private:
  std::string_view kind_;
  std::vector<std::string> names_;
  std::unordered_map<std::string, std::size_t> indexes_;
  std::size_t compared_ = 0;  // in the search for hints
};

}  // namespace sbatchlint::cluster::profile
