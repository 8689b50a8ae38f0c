#include "linter/cuda/read_catalogue.h"

namespace sbatchlint::cuda {

Result<Catalogue> read_catalogue(std::string_view, std::string_view) { return Catalogue{}; }

}  // namespace sbatchlint::cuda
