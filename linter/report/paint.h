#pragma once

#include <string>
#include <string_view>

#include "linter/base/format.h"
#include "linter/model/finding.h"

namespace sbatchlint::report {

// ANSI graphic renditions.
namespace ink {
constexpr std::string_view bold = "1";
constexpr std::string_view red = "1;31";
constexpr std::string_view green = "1;32";
constexpr std::string_view yellow = "1;33";
constexpr std::string_view blue = "1;34";
constexpr std::string_view cyan = "1;36";

constexpr std::string_view of(Severity severity) {
  return severity == Severity::error ? red : severity == Severity::warning ? yellow : cyan;
}
}  // namespace ink

inline std::string paint(bool colour, std::string_view rendition, std::string_view text) {
  return colour ? strf("\x1b[{}m{}\x1b[0m", rendition, text) : std::string(text);
}

}  // namespace sbatchlint::report
