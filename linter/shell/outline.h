#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "linter/base/span.h"

namespace sbatchlint::shell {

struct TypedRedirect {
  Span operation;
  Span target;
  bool is_heredoc = false;
  Span heredoc_body;
};

// A run of words with no control structure in it: a simple command, a test, the head of a for, case or function,
// the patterns of a case item, or the redirects after a compound command.
struct Phrase {
  enum class Kind { words, double_brackets, arithmetic };

  Kind kind = Kind::words;
  Span span;
  std::vector<Span> words;
  std::vector<TypedRedirect> redirects;
};

// tree-sitter-bash is sound on control structure, but it splits words, merges lines, misplaces redirects and loses
// here-documents. So it is shown an outline, in which each phrase is one plain token at its own offset.
struct Outline {
  std::string text;
  std::map<std::size_t, Phrase> phrases;   // by where their node begins
  std::map<std::size_t, Phrase> trailers;  // redirects, by where their compound command ends
  bool damaged = false;
};

Outline outline_of(std::string_view script);

}  // namespace sbatchlint::shell
