#include "linter/app/cli/folders.h"

#include <algorithm>
#include <filesystem>
#include <system_error>
#include <utility>

namespace sbatchlint::cli {
namespace {

namespace fs = std::filesystem;

void add_files_below(const std::string& folder, std::vector<Input>& inputs) {
  std::error_code error;
  std::vector<std::pair<std::string, fs::file_type>> entries;
  for (fs::directory_iterator entry(folder, error), end; !error && entry != end; entry.increment(error)) {
    std::error_code ignored;  // a broken link is no script
    // Unlike status(), is_regular_file() needs no system call.
    const fs::file_type type = entry->is_regular_file(ignored) ? fs::file_type::regular : entry->status(ignored).type();
    const bool is_barred = type == fs::file_type::directory &&
                           (entry->is_symlink(ignored) || entry->path().filename().native().starts_with('.'));
    if (!ignored && !is_barred) entries.emplace_back(entry->path().native(), type);
  }
  if (error) inputs.push_back({.path = folder, .problem = error.message()});
  std::ranges::sort(entries);
  for (auto& [path, type] : entries) {
    if (type == fs::file_type::directory) {
      add_files_below(path, inputs);
    } else {
      inputs.push_back({.path = std::move(path), .named = false, .is_special = type != fs::file_type::regular});
    }
  }
}

}  // namespace

std::vector<Input> expand_folders(const std::vector<std::string>& paths) {
  std::vector<Input> inputs;
  for (const std::string& path : paths) {
    if (std::error_code ignored; path != "-" && fs::is_directory(path, ignored)) {
      add_files_below(path, inputs);
    } else {
      inputs.push_back({.path = path});
    }
  }
  return inputs;
}

}  // namespace sbatchlint::cli
