#pragma once

#include <span>

#include "linter/base/embedded.h"
#include "linter/model/rule.h"

namespace sbatchlint {

// Every rule, by family and then by name. CMake generates the table from the files in this folder.
std::span<const RuleEntry> all_rules();

// The files of rules/data: "gpus.toml", "cuda.toml" and "clusters/<name>.toml".
std::span<const EmbeddedFile> builtin_data();

}  // namespace sbatchlint
