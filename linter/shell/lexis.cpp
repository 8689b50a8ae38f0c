#include "linter/shell/lexis.h"

#include <algorithm>

#include "linter/base/text.h"
#include "linter/shell/limits.h"

namespace sbatchlint::shell {
namespace {

std::size_t end_of_escaped_quote(std::string_view text, std::size_t at) {
  const char quote = text[at];
  for (++at; at < text.size(); at += text[at] == '\\' ? 2 : 1) {
    if (text[at] == quote) return at + 1;
  }
  return unclosed;
}

std::size_t end_of_double_quotes(std::string_view text, std::size_t at, std::size_t depth) {
  static constexpr ByteSet is_special("\"\\`$");
  for (++at; (at = is_special.first_in(text, at)) < text.size();) {
    if (text[at] == '"') return at + 1;
    const bool plain = text[at] == '$' && char_at(text, at + 1) == '\'';
    at = plain ? at + 1 : end_of_piece(text, at, depth);
  }
  return unclosed;
}

bool keyword_at(std::string_view text, std::size_t at, std::string_view keyword) {
  return text.substr(at).starts_with(keyword) && ends_word(char_at(text, at + keyword.size()));
}

// Commands in parentheses, where a comment, a here-document or a case pattern may hold a lone quote or bracket.
std::size_t end_of_commands(std::string_view text, std::size_t at, std::size_t depth) {
  std::size_t open = 0;
  std::size_t cases = 0;
  std::string_view delimiter;
  bool strips_tabs = false;
  char previous = '(';  // the last one that is not blank
  while (at < text.size()) {
    const char c = text[at];
    std::size_t next = at + 1;
    if (c == '(') {
      ++open;
    } else if (c == ')') {
      if (cases == 0 || open > 1) --open;
      if (open == 0) return next;
    } else if (c == '#' && ends_word(text[at - 1])) {
      next = end_of_line(text, at);
    } else if (c == '\n' && !delimiter.empty()) {
      next = find_heredoc(text, next, delimiter, strips_tabs).end;
      delimiter = {};
    } else if (open == 1 && previous != '<' && text.substr(at).starts_with("<<")) {
      strips_tabs = char_at(text, at + 2) == '-';
      const std::size_t begin = text.find_first_not_of(" \t", at + (strips_tabs ? 3 : 2));
      next = end_of_word(text, begin, depth);
      if (next != unclosed) delimiter = text.substr(begin, next - begin);
    } else {
      if (is_any(previous, "(;\n") && keyword_at(text, at, "case")) ++cases;
      if (cases > 0 && keyword_at(text, at, "esac")) --cases;
      next = end_of_piece(text, at, depth);
    }
    if (!is_blank(c)) previous = c;
    at = next;
  }
  return unclosed;
}

}  // namespace

std::size_t end_of_line(std::string_view text, std::size_t at) { return std::min(text.find('\n', at), text.size()); }

std::size_t end_of_name(std::string_view text, std::size_t at) {
  if (is_digit(char_at(text, at))) return at;
  while (is_name_character(char_at(text, at))) ++at;
  return at;
}

std::size_t end_of_piece(std::string_view text, std::size_t at, std::size_t depth) {
  const char next = char_at(text, at + 1);
  switch (text[at]) {
    case '\\': return std::min(at + 2, text.size());
    case '`': return end_of_escaped_quote(text, at);
    case '"': return end_of_double_quotes(text, at, depth);
    case '\'': {
      const std::size_t close = text.find('\'', at + 1);
      return close == unclosed ? unclosed : close + 1;
    }
    case '$':
      if (next == '\'') return end_of_escaped_quote(text, at + 1);
      if (next == '$') return at + 2;
      return is_any(next, "({[") ? end_of_brackets(text, at + 1, depth) : at + 1;
    default: return at + 1;
  }
}

std::size_t end_of_brackets(std::string_view text, std::size_t at, std::size_t depth) {
  check_nesting(++depth);
  const char opener = text[at];
  if (opener == '(') return end_of_commands(text, at, depth);
  const char closer = opener == '[' ? ']' : '}';
  std::size_t open = 1;
  for (++at; at < text.size(); at = end_of_piece(text, at, depth)) {
    if (opener == '[' && text[at] == '[') ++open;
    if (text[at] == closer && --open == 0) return at + 1;
  }
  return unclosed;
}

std::size_t end_of_word(std::string_view text, std::size_t at, std::size_t depth) {
  static constexpr ByteSet is_special(" \t\r\n;&|<>()\\`\"'$");
  const std::size_t begin = at;
  while ((at = is_special.first_in(text, at)) < text.size()) {
    const char c = text[at];
    if (is_any(c, "<>") && char_at(text, at + 1) == '(') {
      at = end_of_brackets(text, at + 1, depth);
    } else if (c == '(' && at > begin && is_any(text[at - 1], "=?*+@!")) {  // an array, or an extended pattern
      at = end_of_brackets(text, at, depth);
    } else if (ends_word(c)) {
      break;
    } else {
      at = end_of_piece(text, at, depth);
    }
  }
  return at;
}

std::size_t start_of_value(std::string_view word) {
  std::size_t at = end_of_name(word, 0);
  if (at == 0) return 0;
  if (char_at(word, at) == '[') at = end_of_brackets(word, at);
  if (char_at(word, at) == '+') ++at;
  return char_at(word, at) == '=' ? at + 1 : 0;
}

HeredocExtent find_heredoc(std::string_view text, std::size_t from, std::string_view delimiter, bool strips_tabs) {
  std::string closer(delimiter);
  std::erase_if(closer, [](char c) { return is_any(c, "'\"\\"); });
  for (std::size_t at = from; at < text.size();) {
    const std::size_t end = end_of_line(text, at);
    std::string_view line = text.substr(at, end - at);
    while (strips_tabs && line.starts_with('\t')) line.remove_prefix(1);
    if (line == closer) return {{from, at}, std::min(end + 1, text.size())};
    at = end + 1;
  }
  return {{from, text.size()}, text.size()};
}

}  // namespace sbatchlint::shell
