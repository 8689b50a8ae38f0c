#pragma once

#include "linter/base/result.h"
#include "linter/base/toml.h"
#include "linter/model/catalogue.h"

namespace sbatchlint::cuda {

// Reads the texts of gpus.toml and cuda.toml.
Result<Catalogue> read_catalogue(const TomlValue& gpus_toml, const TomlValue& cuda_toml);

}  // namespace sbatchlint::cuda
