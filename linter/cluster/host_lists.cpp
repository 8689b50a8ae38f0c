#include "linter/cluster/host_lists.h"

#include <algorithm>

#include "linter/base/text.h"

namespace sbatchlint::cluster {
namespace {

// Every number of a name but its last is spelt out. The last stays a range, cut wherever it gains a digit.
Count ranges_in_brackets(std::string_view inside, bool is_last_number) {
  constexpr Count huge = Count{1} << 40;
  const auto measure = [&](std::string_view number) {
    return is_last_number ? std::ssize(number) : std::clamp(parse_integer(number).value_or(0), Count{0}, huge);
  };
  Count ranges = 0;
  for (const std::string_view range : split_words(inside, ",")) {
    const std::size_t dash = range.find('-');
    const Count span =
        dash == std::string_view::npos ? 0 : measure(range.substr(dash + 1)) - measure(range.substr(0, dash));
    ranges = std::min(ranges + 1 + std::max(span, Count{0}), huge);
  }
  return ranges;
}

Count ranges_in_pattern(std::string_view pattern) {
  Count ranges = 1;
  for (std::size_t open = pattern.find('['); open != std::string_view::npos;) {
    const std::size_t close = pattern.find(']', open);
    if (close == std::string_view::npos) break;
    const bool is_last_number = pattern.find_first_of("[0123456789", close) == std::string_view::npos;
    ranges = times(ranges,
                   std::max(ranges_in_brackets(pattern.substr(open + 1, close - open - 1), is_last_number), Count{1}));
    open = pattern.find('[', close);
  }
  return ranges;
}

}  // namespace

std::vector<std::string_view> host_patterns(std::string_view list) {
  std::vector<std::string_view> patterns;
  bool inside = false;
  for (std::size_t start = 0, at = 0; at <= list.size(); ++at) {
    if (at < list.size()) {
      inside = list[at] == '[' || (inside && list[at] != ']');
      if (inside || (list[at] != ',' && !is_space(list[at]))) continue;
    }
    if (at > start) patterns.push_back(list.substr(start, at - start));
    start = at + 1;
  }
  return patterns;
}

Count host_ranges_in(std::string_view list) {
  Count ranges = 0;
  for (const std::string_view pattern : host_patterns(list)) ranges = times(ranges + ranges_in_pattern(pattern), 1);
  return ranges;
}

HostList hosts_of(std::span<const std::size_t> groups, const Cluster& cluster) {
  std::string names;
  for (const std::size_t index : groups) {
    const NodeGroup& group = cluster.node_groups[index];
    if (!group.hosts.empty()) (names += group.names) += ',';
  }
  Result<HostList> hosts = HostList::parse(names);  // a profile has fewer ranges than one list may
  return hosts ? std::move(*hosts) : HostList{};
}

}  // namespace sbatchlint::cluster
