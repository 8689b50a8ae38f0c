#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "linter/base/result.h"

namespace sbatchlint::cuda {

// The value of one -gencode.
struct Gencode {
  std::string arch;
  std::vector<std::string> codes;
};

Result<Gencode> parse_gencode(std::string_view value);

// The items of a -code value.
std::vector<std::string> parse_code_list(std::string_view value);

}  // namespace sbatchlint::cuda
