#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "linter/model/command.h"

namespace sbatchlint::shell {

// Names a list of variables in a Trails; 0 is the empty list.
using Trail = std::uint32_t;

// Where one byte came from.
struct Mark {
  std::uint32_t begin = 0;  // in the script
  std::uint32_t end = 0;
  Trail through = 0;     // the variables expanded to bring it here
  Trail stands_for = 0;  // for unknown_text, the variable whose value it is
};

inline Mark mark_at(Span span, Trail through = 0) {
  return {static_cast<std::uint32_t>(span.begin), static_cast<std::uint32_t>(span.end), through};
}

// Text that remembers its origin byte by byte, so that spans survive variables, eval and bash -c.
struct TracedText {
  std::string chars;
  std::vector<Mark> marks;

  TracedText() = default;
  TracedText(std::string_view text, Mark mark) : chars(text), marks(text.size(), mark) {}
  static TracedText unknown(Mark mark) { return {std::string_view(&unknown_text, 1), mark}; }

  std::size_t size() const { return chars.size(); }
  bool known() const { return chars.find(unknown_text) == std::string::npos; }
  void push(char c, Mark mark) {
    chars += c;
    marks.push_back(mark);
  }
  void append(const TracedText& other, Span part);
  void append(const TracedText& other) { append(other, {0, other.size()}); }
  TracedText slice(Span part) const;
  Span origin(Span part) const;  // where it is in the script, or where it starts if it was pieced together
};

// A word whose text is still traced.
struct Field {
  TracedText text;
  Span span;
  bool may_split = false;
};

// Lists of variable names that share their tails.
class Trails {
 public:
  Trail extend(Trail trail, std::string_view name);
  Trail gather(Trail trail, const TracedText& text);  // adds every variable that went into `text`
  void pass_through(TracedText& text, Trail trail);
  const std::string& last_name(Trail trail) const { return links_[trail].name; }
  Word word_of(const Field& field) const;

 private:
  Trail join(Trail trail, Trail other);

  struct Link {
    std::string name;
    Trail rest = 0;
  };
  std::vector<Link> links_{1};
};

}  // namespace sbatchlint::shell
