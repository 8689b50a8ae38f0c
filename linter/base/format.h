#pragma once

// fmt's light header alone: its implementation is compiled once, in format.cpp.
#define FMT_ASSERT(condition, message) static_cast<void>(0)
#if __has_include(<fmt/base.h>)
#include <fmt/base.h>
#else
#include <fmt/core.h>
#endif

#include <string>

namespace sbatchlint {

template <typename... Args>
using FormatString = fmt::format_string<const Args&...>;

std::string format_erased(fmt::string_view pattern, fmt::format_args args);

// fmt::format, with the pattern checked at compile time. Not named `format`: std::format would compete with it.
template <typename... Args>
std::string strf(FormatString<Args...> pattern, const Args&... args) {
#if FMT_VERSION >= 110100
  return format_erased(pattern.str, fmt::make_format_args(args...));
#else
  return format_erased(pattern, fmt::make_format_args(args...));
#endif
}

}  // namespace sbatchlint
