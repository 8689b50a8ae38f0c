#include "linter/model/target.h"

#include <array>

#include "linter/base/format.h"
#include "linter/base/text.h"

namespace sbatchlint {
namespace {

// In the order of Target::Kind and Target::Scope.
constexpr std::array<std::string_view, 3> target_prefixes{"sm_", "compute_", "lto_"};
constexpr std::array<std::string_view, 3> target_suffixes{"", "a", "f"};

}  // namespace

std::string Target::name() const {
  return strf("{}{}{}{}", target_prefixes[static_cast<std::size_t>(kind)], capability.first, capability.second,
              target_suffixes[static_cast<std::size_t>(scope)]);
}

bool Target::runs_on(Release card) const {
  if (kind == Kind::lto || card < capability) return false;
  if (scope == Scope::exact) return card == capability;
  return card.first == capability.first || (kind == Kind::ptx && scope == Scope::plain);
}

std::optional<Target> parse_target(std::string_view name) {
  for (const Target::Kind kind : {Target::Kind::sass, Target::Kind::ptx, Target::Kind::lto}) {
    const std::string_view prefix = target_prefixes[static_cast<std::size_t>(kind)];
    if (!name.starts_with(prefix)) continue;
    std::string_view digits = name.substr(prefix.size());
    Target target{.kind = kind};
    if (digits.ends_with('a')) target.scope = Target::Scope::exact;
    if (digits.ends_with('f')) target.scope = Target::Scope::family;
    if (target.scope != Target::Scope::plain) digits.remove_suffix(1);
    if (!all_digits(digits) || digits.size() < 2 || digits.size() > 3 || digits.front() == '0') return std::nullopt;
    const int number = static_cast<int>(*parse_integer(digits));
    target.capability = {number / 10, number % 10};
    return target;
  }
  return std::nullopt;
}

std::string dotted(Release release) { return strf("{}.{}", release.first, release.second); }

}  // namespace sbatchlint
