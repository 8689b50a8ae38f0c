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

Finding* report_as(std::string_view name, std::span<const RuleEntry> rules, std::vector<Finding>& found, Span span,
                   const std::string& message) {
  const auto entry = std::ranges::find(rules, name, [](const RuleEntry& one) { return one.rule->name; });
  return entry == rules.end() ? nullptr : &Findings(*entry->rule, found).add(span, "{}", message);
}

}  // namespace sbatchlint
