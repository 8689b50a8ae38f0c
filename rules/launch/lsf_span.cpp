#include <algorithm>

#include "linter/launch/allocation.h"
#include "linter/launch/threads.h"
#include "linter/launch/work.h"
#include "linter/model/rule.h"

namespace sbatchlint::rules::lsf_span {
namespace {

using namespace launch;

bool places_its_slots(const Job& job) {
  const Request& request = job.request();
  const auto& directives = job.header.directives;
  return request.nodes.given() || request.tasks_per_node.given() || request.required_nodes.given() ||
         std::any_of(directives.begin(), directives.end(),
                     [](const Directive& directive) { return has(directive.value, "span["); });
}

void check(const Job& job, Findings& out) {
  const auto held = allocation_of(job);
  if (!held || !held->lsf || !(held->tasks > 1) || places_its_slots(job)) return;
  const auto work = work_confined_to_one_node(job.body);
  if (work.empty()) return;

  Span threads;
  for (const Command* command : work) {
    for (const ThreadSetting& setting : thread_settings(*command, job.body)) {
      if (threads.empty() && setting.count != 1) threads = setting.span;
    }
  }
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
