#include "linter/cluster/profile/headings.h"

#include "linter/base/format.h"
#include "linter/base/text.h"

namespace sbatchlint::cluster::profile {

// A hint compares a name with every heading, so in a large profile only the first mistakes get one.
constexpr std::size_t most_compared_bytes = 200'000;
constexpr std::size_t longest_hinted_name = 64;

std::size_t Headings::add(const std::string& name) {
  const auto [found, is_new] = indexes_.try_emplace(name, names_.size());
  if (is_new) names_.push_back(name);
  return found->second;
}

std::optional<std::size_t> Headings::resolve(TomlReader& table, std::string_view key, const std::string& name) {
  if (const auto found = indexes_.find(name); found != indexes_.end()) return found->second;
  const bool hinted = name.size() <= longest_hinted_name && compared_ < most_compared_bytes;
  if (hinted) compared_ += (name.size() + 1) * names_.size();
  table.fail(key, strf("there is no [{}.{}] table{}", kind_, name, hinted ? did_you_mean(name, names_) : ""));
  return std::nullopt;
}

}  // namespace sbatchlint::cluster::profile
