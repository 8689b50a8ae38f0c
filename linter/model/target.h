#pragma once

#include <compare>
#include <optional>
#include <string>
#include <string_view>

#include "linter/base/release.h"

namespace sbatchlint {

// One image of GPU code, by nvcc's name for it: sm_80, compute_90a, lto_86.
struct Target {
  enum class Kind { sass, ptx, lto };
  enum class Scope { plain, exact, family };  // no suffix, "a" and "f"

  Kind kind = Kind::sass;
  Release capability;
  Scope scope = Scope::plain;

  auto operator<=>(const Target&) const = default;

  Target as(Kind other) const { return {other, capability, scope}; }
  std::string name() const;
  // Whether a card of this compute capability can load the image; for PTX, by having the driver compile it.
  bool runs_on(Release card) const;
};

// Checks the form alone: whether the target exists is for a Toolkit to say.
std::optional<Target> parse_target(std::string_view name);

// "8.9" for a compute capability, "12.2" for a toolkit.
std::string dotted(Release release);

}  // namespace sbatchlint
