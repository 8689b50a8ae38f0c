#include <algorithm>

#include "linter/base/text.h"
#include "linter/base/utf8.h"
#include "linter/grade/formats/formats.h"
#include "linter/report/paint.h"

namespace sbatchlint::grade {
namespace {

namespace ink = report::ink;
using report::paint;

std::string feedback_lines(std::string_view feedback) {
  constexpr std::size_t indent = 11;
  constexpr std::size_t width = 100;
  std::string lines;
  std::size_t column = width;
  for (const std::string_view raw : split_words(feedback, " \n")) {
    const std::string word = printable(raw);
    const bool fits = column + 1 + display_width(word) <= width;
    lines += (fits ? " " : "\n" + std::string(indent, ' ')) + word;
    column = (fits ? column + 1 : indent) + display_width(word);
  }
  return lines;
}

std::string check_lines(const CheckResult& result, bool colour) {
  const auto rendition = result.status == Status::passed   ? ink::green
                         : result.status == Status::failed ? ink::red
                                                           : ink::yellow;
  return strf("  {}  {} ({}/{}){}\n", paint(colour, rendition, strf("{:<7}", name_of(result.status))),
              printable(result.check->title), result.points(), result.check->points, feedback_lines(result.feedback));
}

std::string score_line(const Grade& grade, bool colour) {
  const Score score = visible_score_of(grade);
  const auto hidden = std::ranges::count_if(grade.checks, [](const CheckResult& one) { return one.check->hidden; });
  const std::string line =
      strf("Score: {}/{}{}", score.points, score.most,
           hidden > 0 ? strf(", not counting {}", count_of(hidden, "hidden check")) : std::string());
  return paint(colour, is_done(grade) ? ink::green : ink::bold, line) + "\n";
}

}  // namespace

std::string as_text(const Report& report) {
  std::vector<std::string> parts;
  for (const Grade& grade : report.grades) {
    std::string text = paint(report.colour, ink::bold, printable(report.exercise.name + ": " + grade.path)) + "\n";
    if (!grade.problem.empty()) text += strf("  Nothing to grade: found {}.\n", printable(grade.problem));
    for (const CheckResult& result : grade.checks) {
      if (grade.problem.empty() && !result.check->hidden) text += check_lines(result, report.colour);
    }
    if (!grade.note.empty()) text += strf("  Note for the instructor: {}\n", printable(grade.note));
    parts.push_back(text + score_line(grade, report.colour));
  }
  return join(parts, "\n");
}

}  // namespace sbatchlint::grade
