#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

#include "linter/base/result.h"

// The protocol's envelope: "Content-Length: BYTES", a blank line, and then that many bytes.
namespace sbatchlint::lsp {

std::string frame(std::string_view body);

// Cuts a stream into bodies, however it arrives. After a malformed frame it goes on from the next Content-Length.
class FrameReader {
 public:
  void feed(std::string_view bytes);
  // The next body or fault; nothing until more bytes are fed.
  std::optional<Result<std::string>> next();

 private:
  std::string_view unread() const { return std::string_view(buffer_).substr(start_); }
  bool skip_to_header();
  Error lose_place(Error error);

  std::string buffer_;
  std::size_t start_ = 0;
  bool is_lost_ = false;
};

}  // namespace sbatchlint::lsp
