#include "linter/app/cli/files.h"

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <memory>
#include <system_error>

#include "linter/base/format.h"

namespace sbatchlint::cli {
namespace {

namespace fs = std::filesystem;

void add_files_below(const fs::path& folder, std::vector<Input>& inputs) {
  std::error_code error;
  std::vector<fs::directory_entry> entries;
  for (fs::directory_iterator entry(folder, error), end; !error && entry != end; entry.increment(error)) {
    entries.push_back(*entry);
  }
  if (error) inputs.push_back({.path = folder.string(), .problem = error.message()});
  std::sort(entries.begin(), entries.end());
  for (const fs::directory_entry& entry : entries) {
    if (entry.is_regular_file(error)) {
      inputs.push_back({.path = entry.path().string(), .named = false});
    } else if (entry.is_directory(error) && !entry.is_symlink(error) && entry.path().filename().string()[0] != '.') {
      add_files_below(entry.path(), inputs);
    }
  }
}

}  // namespace

Result<std::string> read_start(const std::string& path, std::size_t size) {
  const auto close = [](std::FILE* stream) { std::fclose(stream); };
  const std::unique_ptr<std::FILE, decltype(close)> opened(path == "-" ? nullptr : std::fopen(path.c_str(), "rb"));
  std::FILE* const stream = path == "-" ? stdin : opened.get();
  if (!stream) return Error{std::generic_category().message(errno)};
  std::string text;
  char block[1 << 14];
  while (text.size() < size && !std::feof(stream) && !std::ferror(stream)) {
    text.append(block, std::fread(block, 1, sizeof block, stream));
  }
  if (std::ferror(stream)) return Error{std::generic_category().message(errno)};
  return text;
}

Result<std::string> read_file(const std::string& path) {
  auto text = read_start(path, largest_input + 1);
  if (text && text->size() > largest_input) return Error{strf("it is larger than {} MiB", largest_input >> 20)};
  return text;
}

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
