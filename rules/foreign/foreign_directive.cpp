#include <algorithm>
#include <tuple>

#include "linter/model/repairs.h"
#include "linter/model/rule.h"
#include "rules/header/problems.h"

namespace sbatchlint::rules::foreign_directive {
namespace {

// Above the first #SBATCH option, where the new line is sure to be read.
std::optional<Fix> ignoring_them(const Job& job) {
  if (job.header.directives.empty()) return std::nullopt;
  const Directive& first = job.header.directives.front();
  if (first.translated || first.origin.span.empty()) return std::nullopt;
  return Fix{Fix::Safety::unsafe,
             "add #SBATCH --ignore-pbs",
             {line_above(job.source, first.origin.span, "#SBATCH --ignore-pbs")}};
}

void check(const Job& job, Findings& out) {
  // Components and releases may each have something to say, and a script gets only the gravest.
  const auto gravity = [](const HeaderProblem& problem) {
    return std::tuple(problem.kind == HeaderProblem::Kind::foreign, problem.refused_by, problem.ceiling);
  };
  const auto gravest = std::ranges::max_element(job.header.problems, {}, gravity);
  if (gravest == job.header.problems.end() || gravest->kind != HeaderProblem::Kind::foreign) return;
  Finding& finding = report_problem(*gravest, out);
  finding.fix = ignoring_them(job);
  if (finding.outcome != Outcome::rejected)
    finding.leads_to("sbatch applies these lines after the #SBATCH lines, with no warning");
}

}  // namespace

extern const Rule rule{
    .name = "foreign-directive", .severity = Severity::error, .outcome = Outcome::ignored, .check = check};

}  // namespace sbatchlint::rules::foreign_directive
