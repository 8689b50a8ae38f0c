#pragma once

#include <string>
#include <string_view>

namespace sbatchlint {

// A name or path as one word of a shell command.
std::string shell_word(std::string_view text);

}  // namespace sbatchlint
