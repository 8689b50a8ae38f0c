#include "rules/usage/wording.h"

namespace sbatchlint::rules::memory_over_requested {
namespace {

void check(const Job& job, Findings& out) {
  const Resizings all = resize(job);
  const Resizing& memory = all.memory;
  if (memory.use != Use::low) return;

  Finding& finding =
      out.add(place_of(job, memory), "{} used {} of memory, but the script asks for {}", run_in_words(job, memory.peak),
              memory_peak_in_words(job, memory), memory_asked_in_words(memory));
  finding.leads_to("the job will wait for memory that it does not use, and keep it from other jobs");
  advise_resizing(
      job, all, memory,
      strf("{}; it frees {}", margin_in_words(memory.peak), size_in_words(memory.asked() - memory.advised())), finding);
}

}  // namespace

extern const Rule rule{
    .name = "memory-over-requested", .severity = Severity::warning, .outcome = Outcome::wasteful, .check = check};

}  // namespace sbatchlint::rules::memory_over_requested
