#include "linter/app/cli/workshop/disk.h"

#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>

#include "linter/base/format.h"
#include "linter/base/text.h"

namespace sbatchlint::cli {
namespace {

Error cannot_write(const fs::path& path, const std::error_code& error) {
  return {strf("cannot write {}: {}", path.string(), error.message())};
}

std::error_code last_error() { return {errno, std::generic_category()}; }

std::error_code write_new(const fs::path& path, std::string_view text) {
  std::FILE* const stream = std::fopen(path.c_str(), "wbx");
  if (!stream) return last_error();
  const bool written = std::fwrite(text.data(), 1, text.size(), stream) == text.size();
  if (std::fclose(stream) == 0 && written) return {};
  const std::error_code error = last_error();
  std::remove(path.c_str());
  return error;
}

}  // namespace

bool is_folder(const fs::path& path) {
  std::error_code ignored;
  return fs::is_directory(path, ignored);
}

bool is_present(const fs::path& path) {
  std::error_code ignored;
  return fs::exists(fs::symlink_status(path, ignored));
}

Result<std::vector<fs::path>> entries_of(const fs::path& folder) {
  std::error_code error;
  std::vector<fs::path> entries;
  for (fs::directory_iterator entry(folder, error), end; !error && entry != end; entry.increment(error)) {
    const std::string name = entry->path().filename().string();
    if (!name.starts_with('.') && name != "__MACOSX") entries.push_back(entry->path());
  }
  if (error) return Error{error.message()};
  std::sort(entries.begin(), entries.end());
  return entries;
}

Result<bool> create_file(const fs::path& path, std::string_view text) {
  if (is_present(path)) return false;
  std::error_code error;
  if (path.has_parent_path()) fs::create_directories(path.parent_path(), error);
  if (!error) error = write_new(path, text);
  if (error) return cannot_write(path, error);
  return true;
}

std::optional<Error> save_file(const fs::path& path, std::string_view text) {
  const fs::path draft = strf("{}.{}.tmp", path.string(), getpid());
  std::error_code error = write_new(draft, text);
  if (error) return cannot_write(path, error);
  fs::rename(draft, path, error);
  if (!error) return std::nullopt;
  std::remove(draft.c_str());
  return cannot_write(path, error);
}

}  // namespace sbatchlint::cli
