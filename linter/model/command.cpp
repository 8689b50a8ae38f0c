#include "linter/model/command.h"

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
  const std::string_view path = words.front().text;
  std::size_t begin = path.size();
  for (; begin > 0 && path[begin - 1] != '/'; --begin) {
    if (path[begin - 1] == unknown_text) return {};
  }
  return path.substr(begin);
}

const Wrapper* Command::wrapper(std::string_view wrapper_name) const {
  for (const Wrapper& candidate : wrappers) {
    if (candidate.name == wrapper_name) return &candidate;
  }
  return nullptr;
}

}  // namespace sbatchlint
