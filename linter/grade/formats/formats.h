#pragma once

#include <span>
#include <string>

#include "linter/grade/grade.h"

namespace sbatchlint::grade {

// The grades of some scripts for one exercise. They all hold the same checks, which may be fewer than it has.
struct Report {
  const Exercise& exercise;
  std::span<const Grade> grades;
  bool colour = false;
};

std::string as_text(const Report& report);  // for the learner: it leaves hidden checks out
std::string as_json(const Report& report);
std::string as_csv(const Report& report);
std::string as_gradescope(const Report& report);  // of one grade
std::string as_junit(const Report& report);

struct Score {
  Count points = 0;
  Count most = 0;

  bool is_full() const { return points == most; }
};

Score score_of(const Grade& grade);
Score visible_score_of(const Grade& grade);  // without the hidden checks

// Whether a learner has nothing left to mend that they can see.
bool is_done(const Grade& grade);

}  // namespace sbatchlint::grade
