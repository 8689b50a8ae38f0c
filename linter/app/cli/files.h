#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "linter/base/result.h"

namespace sbatchlint::cli {

// Well above the 4 MiB that sbatch takes, so that a script too large for sbatch still gets that finding.
constexpr std::size_t largest_input = std::size_t{16} << 20;

// The bytes of a file, or of standard input for "-". The error does not repeat the path.
Result<std::string> read_file(const std::string& path);

// The first `size` bytes or a little more: enough to tell what a file is without reading a large one.
Result<std::string> read_start(const std::string& path, std::size_t size);

// As read_file, but it gives nothing, and reads no further, if `is_wanted` turns down the first 64 KiB.
Result<std::optional<std::string>> read_file_if(const std::string& path,
                                                bool (*is_wanted)(std::string_view path, std::string_view start));

}  // namespace sbatchlint::cli
