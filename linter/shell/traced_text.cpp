#include "linter/shell/traced_text.h"

#include <algorithm>
#include <functional>

#include "linter/base/text.h"
#include "linter/shell/limits.h"

namespace sbatchlint::shell {
namespace {

constexpr std::size_t max_trail_length = 32;
constexpr std::size_t max_trail_links = 500'000;

// Allows for quotes that were removed between them.
bool typed_together(Mark first, Mark second) { return first.begin <= second.begin && second.begin <= first.end + 2; }

Span written_at(const Field& field) {
  const auto& marks = field.text.marks;
  if (marks.empty() || std::adjacent_find(marks.begin(), marks.end(), std::not_fn(typed_together)) != marks.end()) {
    return field.span;
  }
  const Span typed{marks.front().begin, marks.back().end};
  return field.span.contains(typed) ? field.span : typed;
}

}  // namespace

void TracedText::append(const TracedText& other, Span part) {
  chars.append(other.chars, part.begin, part.size());
  marks.insert(marks.end(), other.marks.data() + part.begin, other.marks.data() + part.end);
}

TracedText TracedText::slice(Span part) const {
  TracedText result;
  result.append(*this, part);
  return result;
}

Span TracedText::origin(Span part) const {
  if (marks.empty()) return {};
  const Mark first = marks[std::min(part.begin, size() - 1)];
  if (part.empty()) return {first.begin, first.begin};
  Mark last = marks[part.end - 1];
  if (last.through != first.through || last.end < first.end) {
    last = first;
    for (std::size_t at = part.begin; at < part.end; ++at) {
      if (marks[at].through == first.through && marks[at].end > last.end) last = marks[at];
    }
  }
  return {first.begin, last.end};
}

Trail Trails::extend(Trail trail, std::string_view name) {
  std::size_t length = 0;
  for (Trail at = trail; at != 0; at = links_[at].rest) {
    if (links_[at].name == name || ++length == max_trail_length) return trail;
  }
  if (links_.size() > max_trail_links) throw LimitReached{"the script expands too many variables"};
  links_.push_back({std::string(name), trail});
  return static_cast<Trail>(links_.size() - 1);
}

Trail Trails::join(Trail trail, Trail other) {
  if (trail == 0) return other;
  for (; other != 0; other = links_[other].rest) trail = extend(trail, links_[other].name);
  return trail;
}

Trail Trails::gather(Trail trail, const TracedText& text) {
  Trail previous = 0;
  for (const Mark& mark : text.marks) {
    if (mark.through != previous) trail = join(trail, mark.through);
    previous = mark.through;
  }
  return trail;
}

void Trails::pass_through(TracedText& text, Trail trail) {
  Trail before = 0;
  Trail after = trail;
  for (Mark& mark : text.marks) {
    if (mark.through != before) after = join(before = mark.through, trail);
    mark.through = after;
  }
}

Word Trails::word_of(const Field& field) const {
  Word word{
      .text = field.text.chars, .span = field.span, .written_at = written_at(field), .may_split = field.may_split};
  for (auto at = word.text.find(unknown_text); at != std::string::npos; at = word.text.find(unknown_text, at + 1)) {
    word.unknowns.push_back(last_name(field.text.marks[at].stands_for));
  }
  Trail previous = 0;
  for (const Mark& mark : field.text.marks) {
    if (mark.through == previous) continue;
    if (word.variables.size() > 4 * max_trail_length) break;
    previous = mark.through;
    for (Trail at = previous; at != 0; at = links_[at].rest) add_unique(word.variables, links_[at].name);
  }
  return word;
}

}  // namespace sbatchlint::shell
