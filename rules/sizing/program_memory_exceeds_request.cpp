#include "linter/advise/program_memory.h"
#include "linter/model/rule.h"

namespace sbatchlint::rules::program_memory_exceeds_request {
namespace {

struct Allowance {
  MiB size;
  Span span;  // empty for the cluster's default
};

// The most that one program can have: that of a node, or of the whole job where its layout is open.
std::optional<Allowance> allowance(const Job& job) {
  const Request& request = job.request();
  const Shape shape = shape_of(request);
  const Span span = memory_option(request).span();
  if (shape.memory_per_node) return Allowance{*shape.memory_per_node, span};
  if (request.exclusive.given() || request.memory_per_node.given() || request.memory_per_gpu.given()) return {};

  // A site may add cores for each GPU, and with them memory.
  const bool cpus_are_open =
      request.cpus_per_task.absent() && request.tasks.absent() && asks_for_gpus(request) != false;
  const EffectiveRequest& effective = job.placement().effective;
  if (effective.memory_per_node > 0) return Allowance{*effective.memory_per_node, span};
  if (effective.memory_per_cpu <= 0 || !shape.tasks || !effective.cpus_per_task || cpus_are_open) return {};
  return Allowance{times(*effective.memory_per_cpu, times(*shape.tasks, *effective.cpus_per_task)), span};
}

void check(const Job& job, Findings& out) {
  if (!job.request().complete || job.header.components.size() > 1) return;
  const auto allowed = allowance(job);
  if (!allowed) return;
  for (const Command& command : job.body.commands) {
    const auto memory = advise::program_memory(command, job.body);
    if (!memory || memory->size < allowed->size) continue;
    const MiB three_quarters = allowed->size * 3 / 4;
    const MiB advised = three_quarters < 4 * gib ? three_quarters : three_quarters / gib * gib;
    const std::string heap = "-Xmx" + to_lower(size_as_option(advised));
    Finding& finding =
        out.add(memory->span, "{} lets the program use {}, but the job has {}{}", memory->setting,
                size_in_words(memory->size), memory->size == allowed->size ? "no more than that" : "only ",
                memory->size == allowed->size ? "" : size_in_words(allowed->size));
    finding.also(allowed->span, "{} for everything that the job runs", size_in_words(allowed->size))
        .leads_to("once the program grows into its allowance, the job will be killed for memory, perhaps hours in")
        .advise("{}, about 75% of the job's memory, or ask for {}",
                memory->is_java_heap ? "use " + heap : "allow it " + size_in_words(advised),
                size_as_option(divide_up(memory->size / 3 * 4, gib) * gib));
    const auto at = job.source.text(memory->span).find(memory->setting);
    if (memory->is_java_heap && at != std::string_view::npos) {
      const std::size_t begin = memory->span.begin + at;
      finding.fixed_by(Fix::Safety::unsafe, "use " + heap, {{{begin, begin + memory->setting.size()}, heap}});
    }
  }
}

}  // namespace

extern const Rule rule{
    .name = "program-memory-exceeds-request", .severity = Severity::warning, .outcome = Outcome::fails, .check = check};

}  // namespace sbatchlint::rules::program_memory_exceeds_request
