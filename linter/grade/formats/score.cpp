#include "linter/grade/formats/formats.h"

namespace sbatchlint::grade {

Score score_of(const Grade& grade) {
  Score score{.points = grade.score()};
  for (const CheckResult& result : grade.checks) score.most += result.check->points;
  return score;
}

Score visible_score_of(const Grade& grade) {
  Score score;
  for (const CheckResult& result : grade.checks) {
    if (result.check->hidden) continue;
    score.points += result.points();
    score.most += result.check->points;
  }
  return score;
}

bool is_done(const Grade& grade) { return grade.problem.empty() && visible_score_of(grade).is_full(); }

}  // namespace sbatchlint::grade
