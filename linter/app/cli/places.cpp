#include "linter/app/cli/places.h"

#include <cstdlib>

namespace sbatchlint::cli {

std::string environment_variable(const char* name) {
  const char* value = std::getenv(name);
  return value ? value : "";
}

std::vector<std::string> settings_folders() {
  std::vector<std::string> folders;
  if (const std::string config = environment_variable("XDG_CONFIG_HOME"); config.starts_with('/')) {
    folders.push_back(config + "/sbatchlint");
  } else if (const std::string home = environment_variable("HOME"); !home.empty()) {
    folders.push_back(home + "/.config/sbatchlint");
  }
  // Support staff often have a module tree, but no right to write in /etc.
  const std::string site = environment_variable("SBATCHLINT_SITE_DIR");
  folders.push_back(site.empty() ? "/etc/sbatchlint" : site);
  return folders;
}

}  // namespace sbatchlint::cli
