#include "linter/shell/outline.h"

#include <algorithm>
#include <utility>

#include "linter/base/text.h"
#include "linter/shell/lexis.h"
#include "linter/shell/limits.h"

namespace sbatchlint::shell {
namespace {

constexpr std::pair<std::string_view, std::string_view> closers[] = {
    {"if", "fi"}, {"while", "do"}, {"until", "do"}, {"do", "done"}, {"{", "}"}};
// Longest first.
constexpr std::string_view redirect_operators[] = {"&>>", "<<<", "<<-", "&>", "<<", ">>",
                                                   "<>",  ">&",  "<&",  ">|", "<",  ">"};
constexpr std::string_view control_operators[] = {";;&", ";;", ";&", "&&", "||", "|&", ";", "&", "|"};
constexpr std::size_t usual_words = 4;

class Outliner {
 public:
  explicit Outliner(std::string_view script) : script_(script) {}

  Outline read() && {
    while (skip_lines(), at_ < script_.size()) {
      if (!read_operator() && !read_keyword()) read_command();
    }
    if (!open_.empty()) note_fault(open_.back().begin);
    if (!outline_.is_one_run()) outline_.text += '\n';
    return std::move(outline_);
  }

 private:
  struct Opening {
    std::string_view closer;
    std::size_t begin;
  };

  char peek(std::size_t ahead = 0) const { return char_at(script_, at_ + ahead); }
  bool sees(std::string_view text) const { return script_.substr(at_).starts_with(text); }
  bool sees_word(std::string_view word) const { return sees(word) && ends_word(peek(word.size())); }
  std::string_view text(Span span) const { return script_.substr(span.begin, span.size()); }
  void show(std::string_view token) {
    outline_.text += token;
    outline_.text += ' ';
    starts_statement_ = is_one_of(token, {";", "&", "then", "else", "do", "{", "(", "x)"});
    run_end_ = nullptr;
  }
  void show_as(std::string_view token, const Phrase& phrase) {
    outline_.heads.emplace_hint(outline_.heads.end(), outline_.text.size(), &phrase);
    show(token);
  }
  void keep(std::string_view token) {
    show(token);
    at_ += token.size();
  }
  void note_fault() { note_fault(at_); }
  void note_fault(std::size_t at) {
    if (!outline_.first_fault) outline_.first_fault = std::min(at, script_.size() - 1);
    if (++faults_ > max_syntax_faults) throw LimitReached{"too much of the script is not shell syntax"};
  }
  std::size_t closed(std::size_t end) {
    if (end == unclosed) note_fault();
    return std::min(end, script_.size());
  }

  void skip_blanks() {
    while (at_ < script_.size() && (is_blank(peek()) || (peek() == '\\' && peek(1) == '\n'))) {
      at_ = end_of_piece(script_, at_);
    }
    if (peek() == '#') at_ = end_of_line(script_, at_);
  }

  void skip_lines() {
    while (skip_blanks(), at_ < script_.size() && peek() == '\n') {
      ++at_;
      for (const auto& [phrase, index] : std::exchange(awaited_heredocs_, {})) {
        TypedRedirect& redirect = phrase->redirects[index];
        const auto extent = find_heredoc(script_, at_, text(redirect.target), text(redirect.operation).ends_with('-'));
        redirect.heredoc_body = extent.body;
        at_ = extent.end;
      }
    }
  }

  // Newlines are never shown, so that no two lines can merge: a line that ends a command shows a semicolon.
  void end_command() {
    skip_blanks();
    if (peek() != '\n') return;
    show(";");
    stages_ = 0;
  }

  Span take_word() {
    const std::size_t begin = at_;
    at_ = closed(end_of_word(script_, at_));
    return {begin, at_};
  }

  bool read_redirect(Phrase& phrase) {
    std::size_t digits = 0;
    while (is_digit(peek(digits))) ++digits;
    if (!is_any(peek(digits), "<>&") || peek(digits + 1) == '(') return false;
    for (const std::string_view operation : redirect_operators) {
      if (!script_.substr(at_ + digits).starts_with(operation)) continue;
      TypedRedirect redirect{.operation = {at_, at_ + digits + operation.size()}};
      at_ = redirect.operation.end;
      skip_blanks();
      redirect.target = take_word();
      if (redirect.target.empty()) note_fault();
      redirect.is_heredoc = !redirect.target.empty() && is_one_of(operation, {"<<", "<<-"});
      if (redirect.is_heredoc) awaited_heredocs_.emplace_back(&phrase, phrase.redirects.size());
      phrase.redirects.push_back(redirect);
      return true;
    }
    return false;
  }

  Phrase& start_phrase() { return outline_.phrases.emplace_back(Phrase{.span = {at_, at_}}); }

  void read_words(Phrase& phrase) {
    while (skip_blanks(), true) {
      if (!read_redirect(phrase)) {
        const Span word = take_word();
        if (word.empty()) return;
        if (phrase.words.empty()) phrase.words.reserve(usual_words);
        phrase.words.push_back(word);
      }
      phrase.span.end = at_;
    }
  }

  bool read_arithmetic(Phrase& phrase) {
    if (!sees("((")) return false;
    const std::size_t end = end_of_brackets(script_, at_ + 1);
    if (end == unclosed) note_fault();
    if (char_at(script_, end) != ')') return false;
    phrase.kind = Phrase::Kind::arithmetic;
    phrase.words.push_back({at_ + 2, end - 1});
    phrase.span.end = at_ = end + 1;
    return true;
  }

  // Inside [[ ]], operators are words too.
  void read_double_brackets(Phrase& phrase) {
    phrase.kind = Phrase::Kind::double_brackets;
    while (skip_lines(), at_ < script_.size()) {
      Span word = take_word();
      if (word.empty()) word.end = at_ += sees("&&") || sees("||") ? 2 : 1;
      phrase.words.push_back(word);
      phrase.span.end = at_;
      if (text(word) == "]]") return;
    }
    note_fault();
  }

  bool skip_empty_parentheses() {
    const std::size_t close = script_.find_first_not_of(" \t", at_ + 1);
    if (peek() != '(' || char_at(script_, close) != ')') return false;
    at_ = close + 1;
    return true;
  }

  void read_command() {
    Phrase& phrase = start_phrase();
    if (sees_word("[[")) read_double_brackets(phrase);
    if (!read_arithmetic(phrase) && phrase.words.empty() && peek() == '(') return open("(", ")");
    read_words(phrase);
    if (phrase.words.size() == 1 && skip_empty_parentheses()) return show_as("x()", phrase);
    if (starts_statement_ && peek() == '\n') return add_to_run(phrase);
    show_as("x", phrase);
    while (peek() == '(') {  // bash refuses this; keep the rest of the script in step
      note_fault();
      at_ = std::min(end_of_brackets(script_, at_), end_of_line(script_, at_));
      read_words(phrase);
    }
    end_command();
  }

  // A simple command that is a statement of its own, and ends its line.
  void add_to_run(Phrase& phrase) {
    if (run_end_) {
      run_end_->next = &phrase;
    } else {
      show_as("x", phrase);
      end_command();
    }
    run_end_ = &phrase;
  }

  void open(std::string_view opener, std::string_view closer) {
    keep(opener);
    owe(closer);
  }

  void owe(std::string_view closer) {
    open_.push_back({closer, at_ - 1});
    check_nesting(open_.size());
  }

  void close(std::string_view closer) {
    if (open_.empty() || open_.back().closer != closer) {
      note_fault();
      at_ += closer.size();
      return;
    }
    open_.pop_back();
    keep(closer);
    Phrase& trailer = start_phrase();
    outline_.trailers[outline_.text.size() - 1] = &trailer;
    while (skip_blanks(), read_redirect(trailer)) continue;
    // A keyword may follow at once, as in `if (a) then`.
    if (!ends_word(peek())) show(";");
    end_command();
  }

  bool read_operator() {
    if (peek() == ')') return close(")"), true;
    if (!is_any(peek(), ";&|") || sees("&>")) return false;
    for (const std::string_view token : control_operators) {
      if (!sees(token)) continue;
      const bool is_pipe = is_one_of(token, {"|", "|&"});
      stages_ = is_pipe ? stages_ + 1 : 0;
      if (stages_ > max_pipeline_stages) throw LimitReached{"a pipeline has too many stages"};
      keep(token);
      if (is_one_of(token, {";;&", ";;", ";&"})) read_patterns();
      return true;
    }
    return false;
  }

  void read_patterns() {
    skip_lines();
    if (sees_word("esac")) return;
    Phrase& phrase = start_phrase();
    if (peek() == '(') ++at_;
    for (read_words(phrase); peek() == '|'; read_words(phrase)) ++at_;
    if (peek() != ')' || phrase.words.empty()) return note_fault();
    show_as("x)", phrase);
    ++at_;
  }

  void read_case_head() {
    Phrase& phrase = start_phrase();
    take_word();
    show_as("case x in", phrase);
    owe("esac");
    skip_blanks();
    phrase.words.push_back(take_word());
    skip_lines();
    if (!sees_word("in") || phrase.words[0].empty()) return note_fault();
    at_ += 2;
    read_patterns();
  }

  void read_for_head() {
    Phrase& phrase = start_phrase();
    take_word();
    skip_blanks();
    if (!read_arithmetic(phrase)) read_words(phrase);
    if (phrase.words.empty()) return note_fault();
    skip_lines();
    if (peek() == ';') ++at_;
    show_as("for x;", phrase);
    skip_lines();
    after_for_ = sees_word("do");
  }

  void read_function_head() {
    Phrase& phrase = start_phrase();
    take_word();
    skip_blanks();
    phrase.words.push_back(take_word());
    skip_blanks();
    skip_empty_parentheses();
    show_as("x()", phrase);
  }

  // The grammar does not know `time` before a compound command.
  bool skip_time() {
    const std::size_t before = at_;
    take_word();
    skip_blanks();
    if (sees("(")) return true;
    for (const std::string_view opener : {"{", "for", "while", "until", "if", "case", "select"}) {
      if (sees_word(opener)) return true;
    }
    at_ = before;
    return false;
  }

  bool read_keyword() {
    std::size_t size = 0;
    while (size < 9 && !ends_word(peek(size))) ++size;
    const std::string_view word = script_.substr(at_, size);
    // A for loop in a while loop's condition has a `do` of its own.
    if (word == "do" && !std::exchange(after_for_, false) && !open_.empty() && open_.back().closer == word)
      open_.pop_back();
    for (const auto& [opener, closer] : closers) {
      if (word == opener) return open(opener, closer), true;
    }
    if (word == "time") return skip_time();
    if (is_one_of(word, {"fi", "done", "}", "esac"})) {
      close(word);
    } else if (is_one_of(word, {"then", "elif", "else", "!"})) {
      keep(word);
    } else if (word == "for" || word == "select") {
      read_for_head();
    } else if (word == "case") {
      read_case_head();
    } else if (word == "function") {
      read_function_head();
    } else {
      return false;
    }
    return true;
  }

  std::string_view script_;
  Outline outline_;
  std::size_t at_ = 0;
  std::size_t faults_ = 0;
  std::size_t stages_ = 0;
  bool after_for_ = false;
  bool starts_statement_ = true;
  Phrase* run_end_ = nullptr;  // null unless a run is the last thing shown
  std::vector<Opening> open_;
  std::vector<std::pair<Phrase*, std::size_t>> awaited_heredocs_;  // their bodies start on the next line
};

}  // namespace

Outline outline_of(std::string_view script) { return Outliner(script).read(); }

}  // namespace sbatchlint::shell
