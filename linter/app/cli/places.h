#pragma once

#include <string>
#include <vector>

namespace sbatchlint::cli {

std::string environment_variable(const char* name);  // empty when it is not set

// The user's folder of settings and then the site's. Each may hold config.toml and clusters/.
std::vector<std::string> settings_folders();

}  // namespace sbatchlint::cli
