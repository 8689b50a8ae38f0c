#pragma once

#include <fnmatch.h>

#include <string>
#include <string_view>

namespace sbatchlint {

// Whether a shell pattern, with *, ? and [...], matches the whole text.
inline bool matches_wildcards(std::string_view pattern, std::string_view text) {
  return fnmatch(std::string(pattern).c_str(), std::string(text).c_str(), 0) == 0;
}

}  // namespace sbatchlint
