#pragma once

#include <chrono>
#include <cstddef>

namespace sbatchlint::cli {

// A counter on standard error, shown only on a terminal and only once a run has taken a while.
class Progress {
 public:
  explicit Progress(std::size_t total);

  void advance();
  void clear();  // before anything else is printed

 private:
  std::size_t total_;
  std::size_t done_ = 0;
  bool on_terminal_;
  bool visible_ = false;
  std::chrono::steady_clock::time_point next_update_;
};

}  // namespace sbatchlint::cli
