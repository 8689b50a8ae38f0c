#pragma once

#include <optional>
#include <string_view>
#include <utility>

#include "linter/base/span.h"

namespace sbatchlint {

// Where a value of a request came from.
struct Origin {
  enum class Kind { directive, command_line, cluster_default };

  Kind kind = Kind::cluster_default;
  std::string_view option;  // in the scheduler's full spelling, with static lifetime: "--mem", "-W"
  Span span;                // the option with its value; empty unless it is written in the script
  Span value_span;          // the value alone
};

// Absent, unknown or known. A rule may fire only on what is known, or on what is known to be absent:
// a placeholder, a malformed value or a variable makes a value unknown, and unknown means silence.
template <typename T>
class Value {
 public:
  Value() = default;
  Value(T value, Origin origin) : value_(std::move(value)), origin_(origin), given_(true) {}
  static Value unknown_at(Origin origin) {
    Value value;
    value.origin_ = origin;
    value.given_ = true;
    return value;
  }

  bool absent() const { return !given_; }
  bool given() const { return given_; }  // known or unknown
  bool unknown() const { return given_ && !value_; }
  const T* known() const { return value_ ? &*value_ : nullptr; }
  // The value, `fallback` when absent, and nothing when unknown.
  std::optional<T> or_default(T fallback) const { return given_ ? value_ : std::optional<T>(std::move(fallback)); }

  const Origin& origin() const { return origin_; }
  Span span() const { return origin_.span; }

 private:
  std::optional<T> value_;
  Origin origin_;
  bool given_ = false;
};

}  // namespace sbatchlint
