#pragma once

#include <string_view>

#include "linter/base/result.h"
#include "linter/model/catalogue.h"

namespace sbatchlint::cuda {

// Reads the texts of gpus.toml and cuda.toml.
Result<Catalogue> read_catalogue(std::string_view gpus_toml, std::string_view cuda_toml);

}  // namespace sbatchlint::cuda
