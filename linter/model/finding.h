#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "linter/base/format.h"
#include "linter/base/span.h"

namespace sbatchlint {

// An error is certain and a warning very likely.
enum class Severity { note, warning, error };

// What will happen to the job. A script has a `rejected` finding exactly when the scheduler would refuse it.
enum class Outcome { rejected, never_starts, ignored, fails, wasteful };

std::string_view name_of(Severity severity);
std::string_view name_of(Outcome outcome);

struct Edit {
  Span span;
  std::string replacement;
};

struct Fix {
  // A safe fix cannot change the allocation or the bill.
  enum class Safety { safe, unsafe };

  Safety safety = Safety::unsafe;
  std::string description;  // "replace a1000 with a100"
  std::vector<Edit> edits;  // they do not overlap
};

struct Label {
  Span span;
  std::string text;
};

struct Finding {
  std::string_view rule;
  Severity severity = Severity::error;
  Outcome outcome = Outcome::rejected;
  Span span;  // empty at offset 0 when the cause is not written in the script
  std::string message;
  std::string label;           // under the span
  std::vector<Label> related;  // other places that take part
  std::string consequence;     // what the user would have seen; a stock sentence for the outcome when empty
  std::string help;            // what to write instead
  std::optional<Fix> fix;
  // It replaces every other finding of the script, and takes on the gravest refusal among them as its reason.
  bool stands_for_all = false;

  template <typename... Args>
  Finding& labelled(FormatString<Args...> pattern, const Args&... args) {
    label = strf<Args...>(pattern, args...);
    return *this;
  }
  // Does nothing for an empty span, so a value from the command line or a default needs no check.
  template <typename... Args>
  Finding& also(Span place, FormatString<Args...> pattern, const Args&... args) {
    if (!place.empty()) related.push_back({place, strf<Args...>(pattern, args...)});
    return *this;
  }
  template <typename... Args>
  Finding& leads_to(FormatString<Args...> pattern, const Args&... args) {
    consequence = strf<Args...>(pattern, args...);
    return *this;
  }
  template <typename... Args>
  Finding& advise(FormatString<Args...> pattern, const Args&... args) {
    help = strf<Args...>(pattern, args...);
    return *this;
  }
  Finding& at_most(Severity ceiling);
  Finding& with(Outcome actual);
  Finding& fixed_by(Fix::Safety safety, std::string description, std::vector<Edit> edits);
};

}  // namespace sbatchlint
