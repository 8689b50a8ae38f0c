#pragma once

#include <optional>
#include <span>
#include <string_view>

#include "linter/shell/traced_text.h"

namespace sbatchlint::shell {

enum class WrapperKind {
  plain,
  launcher,   // runs its command once for each task
  container,  // an image comes before the command
  timed,      // a duration comes before the command
  pinned,     // a mask or list of CPUs comes before the command
  shell,      // its command is one word of shell text, after -c
};

struct WrapperCall {
  WrapperKind kind;
  std::size_t size;  // how many words are the wrapper's own
};

// Nothing when the words do not start with a wrapper that runs something.
std::optional<WrapperCall> match_wrapper(std::span<const Field> words);

bool is_shell_name(std::string_view program);

}  // namespace sbatchlint::shell
