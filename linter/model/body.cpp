#include "linter/model/body.h"

#include <algorithm>
#include <iterator>

namespace sbatchlint {
namespace {

template <typename T>
const T* in_force_at(const Body::History<T>& history, std::size_t moment) {
  const auto later =
      std::partition_point(history.begin(), history.end(), [&](const auto& entry) { return entry.first <= moment; });
  return later == history.begin() ? nullptr : std::prev(later)->second.get();
}

}  // namespace

const Assignment* Body::variable(const Command& command, std::string_view name) const {
  const auto found = variable_history.find(name);
  return found == variable_history.end() ? nullptr : in_force_at(found->second, command.moment);
}

std::span<const Module> Body::modules(const Command& command) const {
  const auto* loaded = in_force_at(module_history, command.moment);
  return loaded ? std::span(*loaded) : std::span<const Module>();
}

}  // namespace sbatchlint
