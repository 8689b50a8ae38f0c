#include "linter/launch/allocation.h"
#include "linter/launch/slots.h"
#include "linter/model/rule.h"

namespace sbatchlint::rules::lsf_span {
namespace {

using namespace launch;

void check(const Job& job, Findings& out) {
  const auto held = allocation_of(job);
  const auto work = work_stranded_by_slots(job);
  if (!held || !held->tasks || !work) return;
  const Span threads = work->threads;
  if (threads.empty() && gpus_multiplied_by_slots(job)) return;  // gpus-on-every-host has more to say

  constexpr std::string_view directive = "#BSUB -R \"span[hosts=1]\"";
  Finding& finding =
      out.add(held->tasks_span, "these {} slots may be on several hosts, but the work runs on one", *held->tasks);
  finding.also(threads, "threads cannot leave their host")
      .leads_to("the work may crowd onto the first host's slots while the others stay idle")
      .advise("add `{}`", directive);
  if (threads.empty()) finding.at_most(Severity::note);
  if (held->tasks_span.empty()) return;
  const std::size_t line_end = job.source.line_span(job.source.line_of(held->tasks_span.begin)).end;
  finding.fixed_by(Fix::Safety::unsafe, "keep the slots on one host",
                   {{{line_end, line_end}, strf("\n{}", directive)}});
}

}  // namespace

extern const Rule rule{.name = "lsf-span", .severity = Severity::warning, .outcome = Outcome::wasteful, .check = check};

}  // namespace sbatchlint::rules::lsf_span
