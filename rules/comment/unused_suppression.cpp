#include "linter/model/rule.h"

namespace sbatchlint::rules::unused_suppression {

// It needs the findings of all the other rules, so linter/engine/suppression.cpp reports on its behalf.
extern const Rule rule{.name = "unused-suppression",
                       .severity = Severity::note,
                       .outcome = Outcome::ignored,
                       .check = [](const Job&, Findings&) {}};

}  // namespace sbatchlint::rules::unused_suppression
