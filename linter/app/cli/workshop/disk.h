#pragma once

#include <filesystem>
#include <optional>
#include <string_view>
#include <vector>

#include "linter/base/result.h"

namespace sbatchlint::cli {

namespace fs = std::filesystem;

bool is_folder(const fs::path& path);
bool is_present(const fs::path& path);  // a broken link counts

// What a folder holds, in order of name, without hidden entries and the litter of archivers.
Result<std::vector<fs::path>> entries_of(const fs::path& folder);

// Creates the file and its folders. False when the name is taken, in which case nothing is touched.
Result<bool> create_file(const fs::path& path, std::string_view text);

// Creates or replaces the file. It is never left half written.
std::optional<Error> save_file(const fs::path& path, std::string_view text);

}  // namespace sbatchlint::cli
