#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "linter/engine/configuration.h"

namespace sbatchlint::cli {

// How one script is to be checked.
struct Setup {
  const Cluster* cluster = nullptr;
  std::string cluster_source;  // follows the word "from"; empty when nothing names a cluster
  std::string submit_arguments;
  Selection selection;
};

// Combines the command line, a script's comments, configuration files, the environment and the host's name.
// Each file is read once in its lifetime. Safe to share between threads.
class SettingsFinder {
 public:
  explicit SettingsFinder(ScriptSettings command_line = {}) : command_line_(std::move(command_line)) {}

  // An error is a whole line for the user, naming the file at fault. The path "-" counts as being in this folder.
  Result<Setup> setup_for(const Source& script) const;
  bool excludes(const std::string& path) const;

 private:
  struct File {
    std::filesystem::path path;
    Result<Configuration> configuration;

    std::string relative(const std::string& script) const;  // as its patterns see the path
  };

  const File* file_at(const std::string& path) const;  // null when there is none
  const File* nearest_file(const std::string& script) const;

  ScriptSettings command_line_;
  mutable std::mutex mutex_;
  mutable std::map<std::string, std::unique_ptr<File>> files_;
  mutable std::map<std::string, const File*, std::less<>> nearest_by_folder_;
};

}  // namespace sbatchlint::cli
