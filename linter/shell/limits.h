#pragma once

#include <cstddef>
#include <string>

namespace sbatchlint::shell {

// Each is far above what real job scripts need.
constexpr std::size_t max_script_bytes = std::size_t{2} << 20;
constexpr std::size_t max_nesting = 64;
constexpr std::size_t max_pipeline_stages = 256;
constexpr std::size_t max_syntax_faults = 200;
constexpr std::size_t max_commands = 50'000;
constexpr std::size_t max_work = 6'000'000;  // in about the cost of expanding one byte

// Thrown to abandon the analysis; read_body keeps what was found until then.
struct LimitReached {
  std::string reason;
};

inline void check_nesting(std::size_t depth) {
  if (depth > max_nesting) throw LimitReached{"the script is nested too deeply"};
}

// Counts one level of recursion while it lives.
class Nested {
 public:
  explicit Nested(std::size_t& depth) : depth_(depth) { check_nesting(++depth_); }
  Nested(const Nested&) = delete;
  Nested& operator=(const Nested&) = delete;
  ~Nested() { --depth_; }

 private:
  std::size_t& depth_;
};

class Budget {
 public:
  explicit Budget(std::size_t& spent) : spent_(spent) {}

  void spend(std::size_t work) {
    spent_ += work;
    if (spent_ > max_work) throw LimitReached{"the script is too long once its variables and functions are expanded"};
  }

 private:
  std::size_t& spent_;
};

}  // namespace sbatchlint::shell
