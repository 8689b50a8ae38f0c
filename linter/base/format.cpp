#define FMT_HEADER_ONLY
#include "linter/base/format.h"

#include <fmt/format.h>

namespace sbatchlint {

std::string format_erased(fmt::string_view pattern, fmt::format_args args) { return fmt::vformat(pattern, args); }

}  // namespace sbatchlint
