#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "linter/model/cluster.h"

namespace sbatchlint::cluster {

// The names and patterns of a host list: it is split at the commas and blanks outside brackets.
std::vector<std::string_view> host_patterns(std::string_view list);

// How many ranges HostList::parse makes of a list, found without making them: rack[1-8]n[01-40] is eight.
Count host_ranges_in(std::string_view list);

// The hosts of some node groups together.
HostList hosts_of(std::span<const std::size_t> groups, const Cluster& cluster);

}  // namespace sbatchlint::cluster
