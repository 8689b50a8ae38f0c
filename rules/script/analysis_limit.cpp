#include <algorithm>

#include "linter/model/rule.h"

namespace sbatchlint::rules::analysis_limit {
namespace {

// Other shells have syntax of their own, and a template is reported as that.
bool is_plain_bash(const Header& header) {
  const auto is_placeholder = [](const HeaderProblem& one) { return one.kind == HeaderProblem::Kind::placeholder; };
  return is_one_of(header.interpreter, {"bash", "sh"}) && std::ranges::none_of(header.problems, is_placeholder);
}

void check(const Job& job, Findings& out) {
  if (job.header.limit) {
    out.add({}, "the script was not all checked, because {}", *job.header.limit)
        .leads_to("a fault in the directives or the commands may have been missed")
        .advise("move data and generated text into files of their own, and keep the job script short");
  } else if (job.body.limit) {
    out.add(job.body.limit->span, "the commands were not all checked, because {}", job.body.limit->reason)
        .leads_to("the directives were checked, but a fault in the commands may have been missed")
        .advise("if `bash -n` accepts the script, move its data and tangled code into files of their own");
  } else if (job.body.syntax_fault && is_plain_bash(job.header)) {
    out.add(*job.body.syntax_fault,
            "the commands were not all checked, because this is not shell syntax or is never closed")
        .at_most(Severity::note)
        .leads_to("the directives were checked, but a fault in the commands may have been missed")
        .advise("run `bash -n` or ShellCheck on the script to see what is wrong");
  }
}

}  // namespace

extern const Rule rule{.name = "analysis-limit",
                       .severity = Severity::warning,
                       .outcome = Outcome::ignored,
                       .check = check,
                       .needs = Needs::directives};

}  // namespace sbatchlint::rules::analysis_limit
