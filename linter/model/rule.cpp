#include "linter/model/rule.h"

namespace sbatchlint {

std::string_view RuleEntry::summary() const {
  const std::string_view after_title = trim(page.substr(page.find('\n')));
  return after_title.substr(0, after_title.find('\n'));
}

Finding& Findings::add_text(Span span, std::string message) {
  return found_.emplace_back(Finding{.rule = rule_.name,
                                     .severity = rule_.severity,
                                     .outcome = rule_.outcome,
                                     .span = span,
                                     .message = std::move(message)});
}

}  // namespace sbatchlint
