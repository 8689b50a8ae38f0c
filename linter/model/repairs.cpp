#include "linter/model/repairs.h"

#include "linter/base/text.h"

namespace sbatchlint {

void offer_replacement(Finding& finding, const Source& source, std::string_view typed, std::string_view replacement) {
  const std::string_view text = source.text(finding.span);
  const auto at = text.find(typed);
  if (at == std::string_view::npos || at != text.rfind(typed) || has(text.substr(0, at), "$")) return;
  const std::size_t end = at + typed.size();
  if ((at > 0 && is_digit(text[at - 1])) || (end < text.size() && is_name_character(text[end]))) return;
  finding.fixed_by(Fix::Safety::unsafe, strf("replace {} with {}", typed, replacement),
                   {{{finding.span.begin + at, finding.span.begin + end}, std::string(replacement)}});
}

Edit line_above(const Source& source, Span place, std::string_view line) {
  const std::size_t start = source.line_span(source.line_of(place.begin)).begin;
  return {{start, start}, strf("{}\n", line)};
}

Edit line_below(const Source& source, Span place, std::string_view line) {
  const std::size_t end = source.line_span(source.line_of(place.begin)).end;
  return {{end, end}, strf("\n{}", line)};
}

}  // namespace sbatchlint
