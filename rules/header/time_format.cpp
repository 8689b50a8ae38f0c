#include "linter/model/rule.h"

namespace sbatchlint::rules::time_format {
namespace {

bool is_heavy(const Request& request) {
  return asks_for_gpus(request) == true || shape_of(request).memory_per_node >= 8 * gib;
}

void check(const Job& job, Findings& out) {
  if (job.header.scheduler == Scheduler::lsf) return;
  for (const Request& request : job.header.components) {
    const Minutes* limit = request.time_limit.known();
    const Span span = request.time_limit.origin().value_span;
    const std::string_view written = job.source.text(span);
    const auto fields = split(written, ':');
    if (!limit || *limit == unlimited_time || fields.size() != 2 || !all_digits(fields[0])) continue;
    const Count first = parse_integer(fields[0]).value_or(0);
    // People who count in minutes choose round numbers.
    if (first > 0 && first % 5 == 0) continue;
    const bool may_be_quick_test = first <= 3 && !is_heavy(request);
    out.add(span, "{} is minutes and seconds, so the time limit is {}", written, time_in_words(*limit))
        .leads_to("the job will be cancelled after {}", time_in_words(*limit))
        .advise("write {}:00 for hours and minutes, or 00:{} if this is what you mean", written, written)
        .fixed_by(Fix::Safety::unsafe, strf("write {}:00", written), {{{span.end, span.end}, ":00"}})
        .at_most(may_be_quick_test ? Severity::note : Severity::warning);
  }
}

}  // namespace

extern const Rule rule{.name = "time-format", .severity = Severity::warning, .outcome = Outcome::fails, .check = check};

}  // namespace sbatchlint::rules::time_format
