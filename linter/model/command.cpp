#include "linter/model/command.h"

#include "linter/base/text.h"

namespace sbatchlint {

std::string Word::symbolic() const {
  if (known()) return text;
  std::string result;
  std::size_t index = 0;
  for (const char c : text) {
    if (c != unknown_text) {
      result += c;
      continue;
    }
    const bool named = index < unknowns.size() && !unknowns[index].empty();
    result += "${" + (named ? unknowns[index] : "?") + "}";
    ++index;
  }
  return result;
}

std::string_view Command::name() const {
  const std::string_view program = base_name(words.front().text);
  return program.find(unknown_text) == std::string_view::npos ? program : std::string_view{};
}

const Wrapper* Command::wrapper(std::string_view wrapper_name) const {
  for (const Wrapper& candidate : wrappers) {
    if (candidate.name == wrapper_name) return &candidate;
  }
  return nullptr;
}

}  // namespace sbatchlint
