#pragma once

#include <string>

#include "linter/engine/library.h"

namespace sbatchlint::cli {

const Library& library();

// The cluster that a user names: a built-in one, a profile file, or null for "none". A relative path starts
// from `folder`. Each profile is read once. Safe to call from several threads.
Result<const Cluster*> find_cluster(const std::string& name, const std::string& folder = "");

}  // namespace sbatchlint::cli
