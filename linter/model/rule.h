#pragma once

#include <string_view>
#include <vector>

#include "linter/base/text.h"
#include "linter/model/finding.h"
#include "linter/model/job.h"

namespace sbatchlint {

class Findings;

// A pure function of a Job: no parsing, no I/O, no state.
struct Rule {
  std::string_view name;  // stable, and never reused
  Severity severity;      // the highest that it reports
  Outcome outcome;        // the usual one
  void (*check)(const Job&, Findings&);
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

}  // namespace sbatchlint
