#pragma once

#include <map>
#include <string>

#include "linter/engine/library.h"

namespace sbatchlint::cli {

const Library& library();

// The names that --cluster knows, in lower case, each with the path of its installed profile or none if built in.
std::map<std::string, std::string> named_clusters();

// The one of those whose `hosts` match this machine, or an empty name.
const std::string& cluster_of_this_host();

// The cluster that a user names: one of those, a profile file, or null for "none". A relative path starts
// from `folder`. Each profile is read once. Safe to call from several threads.
Result<const Cluster*> find_cluster(const std::string& name, const std::string& folder = "");

}  // namespace sbatchlint::cli
