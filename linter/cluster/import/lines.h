#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "linter/base/text.h"

namespace sbatchlint::cluster::importing {

// A place in a file. Readers take lines from it, and an error is blamed on the last one marked.
class Lines {
 public:
  explicit Lines(std::string_view text) : lines_(split_lines(text)) {}

  bool done() const { return next_ == lines_.size(); }
  std::size_t left() const { return lines_.size() - next_; }
  std::string_view peek(std::size_t ahead = 0) const { return lines_[next_ + ahead]; }
  std::string_view take() { return lines_[next_++]; }
  void mark() { marked_ = next_ + 1; }
  int marked() const { return static_cast<int>(marked_); }

 private:
  std::vector<std::string_view> lines_;
  std::size_t next_ = 0;
  std::size_t marked_ = 0;
};

// What was typed, when `line` is a shell prompt that was pasted along with the output.
// Empty for a warning of the command, which is skipped likewise.
std::optional<std::string_view> typed_command(std::string_view line);
bool starts_scontrol_record(std::string_view line);
bool starts_scontrol_config(std::string_view line);
// Whether `line` cannot belong to the output before it.
bool starts_other_output(std::string_view line);

}  // namespace sbatchlint::cluster::importing
