#include "linter/model/finding.h"

#include <algorithm>

namespace sbatchlint {

std::string_view name_of(Severity severity) {
  constexpr std::string_view names[] = {"note", "warning", "error"};
  return names[static_cast<std::size_t>(severity)];
}

std::string_view name_of(Outcome outcome) {
  constexpr std::string_view names[] = {"rejected", "never-starts", "ignored", "fails", "wasteful"};
  return names[static_cast<std::size_t>(outcome)];
}

Finding& Finding::at_most(Severity ceiling) {
  severity = std::min(severity, ceiling);
  return *this;
}

Finding& Finding::with(Outcome actual) {
  outcome = actual;
  return *this;
}

Finding& Finding::fixed_by(Fix::Safety safety, std::string description, std::vector<Edit> edits) {
  // The empty span at the start stands for a value that is not in the script, so there is nothing to edit.
  const bool outside_script = span == Span{} && std::any_of(edits.begin(), edits.end(), [](const Edit& edit) {
                                return edit.span == Span{} && !edit.replacement.starts_with("#!");
                              });
  if (!outside_script) fix = Fix{safety, std::move(description), std::move(edits)};
  return *this;
}

}  // namespace sbatchlint
