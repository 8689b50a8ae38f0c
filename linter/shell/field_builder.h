#pragma once

#include <vector>

#include "linter/base/text.h"
#include "linter/shell/traced_text.h"

namespace sbatchlint::shell {

// Gathers the arguments that one typed word expands to.
class FieldBuilder {
 public:
  FieldBuilder(std::vector<Field>& fields, Span span, bool splits) : fields_(fields), span_(span), splits_(splits) {}

  bool splits() const { return splits_; }
  Field& current() {
    if (!open_) fields_.push_back({.span = span_});
    open_ = true;
    return fields_.back();
  }
  void add(char c, Mark mark, bool quoted) {
    current().text.push(c, mark);
    if (c == unknown_text && !quoted && splits_) current().may_split = true;
  }
  // The result of an expansion, which is split at white space unless quoted.
  void add_expanded(const TracedText& text, bool quoted) {
    if (quoted || !splits_) return current().text.append(text);
    for (std::size_t at = 0; at < text.size(); ++at) {
      is_space(text.chars[at]) ? end_field() : add(text.chars[at], text.marks[at], false);
    }
  }
  void end_field() { open_ = false; }

 private:
  std::vector<Field>& fields_;
  Span span_;
  bool splits_;
  bool open_ = false;
};

}  // namespace sbatchlint::shell
