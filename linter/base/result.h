#pragma once

#include <optional>
#include <string>
#include <utility>

namespace sbatchlint {

// Why an input could not be used, in words for the user.
struct Error {
  std::string message;
  int line = 0;  // 0 when no single line is to blame

  // "file:line: message", or "file: message".
  std::string in_file(const std::string& file) const {
    return file + (line > 0 ? ":" + std::to_string(line) : "") + ": " + message;
  }
};

// A value, or the reason why there is none.
template <typename T, typename E = Error>
class [[nodiscard]] Result {
 public:
  Result(T value) : value_(std::move(value)) {}
  Result(E error) : error_(std::move(error)) {}

  explicit operator bool() const { return value_.has_value(); }
  T& operator*() { return *value_; }
  const T& operator*() const { return *value_; }
  T* operator->() { return &*value_; }
  const T* operator->() const { return &*value_; }
  const E& error() const { return error_; }

 private:
  std::optional<T> value_;
  E error_{};
};

}  // namespace sbatchlint
