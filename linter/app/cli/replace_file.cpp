#include "linter/app/cli/replace_file.h"

#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <system_error>

namespace sbatchlint::cli {
namespace {

Error system_failure() { return {std::generic_category().message(errno)}; }

bool fill_replacement(int descriptor, std::string_view content, const struct stat& original) {
  while (!content.empty()) {
    const ssize_t written = write(descriptor, content.data(), content.size());
    if (written < 0) return false;
    content.remove_prefix(static_cast<std::size_t>(written));
  }
  // Only root may give a file away, but a member may keep its group.
  [[maybe_unused]] const bool kept = fchown(descriptor, original.st_uid, original.st_gid) == 0 ||
                                     fchown(descriptor, static_cast<uid_t>(-1), original.st_gid) == 0;
  return fchmod(descriptor, original.st_mode & 07777) == 0 && fsync(descriptor) == 0;
}

}  // namespace

std::optional<Error> replace_file(const std::string& path, std::string_view content) {
  std::error_code error;
  const std::filesystem::path target = std::filesystem::canonical(path, error);
  if (error) return Error{error.message()};
  struct stat original{};
  if (stat(target.c_str(), &original) != 0 || access(target.c_str(), W_OK) != 0) return system_failure();
  if (!S_ISREG(original.st_mode)) return Error{"it is not a regular file"};

  std::string temporary = (target.parent_path() / ".sbatchlint-XXXXXX").string();
  const int descriptor = mkstemp(temporary.data());
  if (descriptor < 0) return system_failure();
  std::optional<Error> failure;
  if (!fill_replacement(descriptor, content, original)) failure = system_failure();
  if (close(descriptor) != 0 && !failure) failure = system_failure();
  if (!failure && std::rename(temporary.c_str(), target.c_str()) != 0) failure = system_failure();
  if (failure) unlink(temporary.c_str());
  return failure;
}

}  // namespace sbatchlint::cli
