#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "linter/base/text.h"
#include "linter/model/finding.h"
#include "linter/model/job.h"

namespace sbatchlint {

class Findings;

// How much a rule must see to be right. Of a job that a script submits, often only a part is known.
enum class Needs {
  one_option,  // no other option can change its verdict
  directives,  // all of the script's, but not the options of the submit command
  whole_job,
};

// A pure function of a Job: no parsing, no I/O, no state.
struct Rule {
  std::string_view name;  // stable, and never reused
  Severity severity;      // the highest that it reports
  Outcome outcome;        // the usual one
  void (*check)(const Job&, Findings&);
  Needs needs = Needs::whole_job;
};

struct RuleEntry {
  const Rule* rule;
  std::string_view family;
  std::string_view page;  // Markdown: a title, a one-line summary, then the explanation

  std::string_view summary() const;
};

// Where one rule puts what it finds.
class Findings {
 public:
  Findings(const Rule& rule, std::vector<Finding>& found) : rule_(rule), found_(found) {}

  // The reference lasts until the next call.
  template <typename... Args>
  Finding& add(Span span, FormatString<Args...> message, const Args&... args) {
    return add_text(span, strf<Args...>(message, args...));
  }

 private:
  Finding& add_text(Span span, std::string message);

  const Rule& rule_;
  std::vector<Finding>& found_;
};

// For the rules about the checking itself, which report from the engine. Null when `rules` lacks the name.
Finding* report_as(std::string_view name, std::span<const RuleEntry> rules, std::vector<Finding>& found, Span span,
                   const std::string& message);

}  // namespace sbatchlint
