#include <algorithm>

#include "linter/cuda/gpu_work.h"
#include "linter/launch/container.h"
#include "linter/launch/work.h"
#include "linter/model/options.h"
#include "linter/model/rule.h"

namespace sbatchlint::rules::container_gpu_flag {
namespace {

using namespace launch;

Finding& report_missing(const Wrapper& container, Span work, const Job& job, Findings& out) {
  Finding& finding =
      out.add(container.words.front().span, "this container is started without --nv, so it cannot use the job's GPUs");
  finding.also(work, "this needs a GPU")
      .leads_to("unless the site adds the option itself, the program will fail or run slowly on the CPU")
      .advise("put `--nv` before the image (`--rocm` for AMD cards)");
  for (const Word& word : container.words) {
    if (!is_listed(job.source.text(word.span), "exec run")) continue;
    return finding.fixed_by(Fix::Safety::unsafe, "add --nv", {{{word.span.end, word.span.end}, " --nv"}});
  }
  return finding;
}

void check(const Job& job, Findings& out) {
  if (std::none_of(job.body.commands.begin(), job.body.commands.end(), container_of)) return;
  // An image for AMD cards usually holds all that it needs.
  const bool needs_flag = asks_for_gpus(job.request()) == true && !commands_mention(job.body, "rocm .amd");
  const auto surely_nvidia = [&] { return commands_mention(job.body, "cuda nvidia nvcr.io"); };
  const Command* suspect = nullptr;
  bool gpus_used_elsewhere = false;
  for (const Command& command : job.body.commands) {
    const Wrapper* container = container_of(command);
    auto work = cuda::gpu_work_in(command);
    if (!container || may_pass_gpus(*container, command, job.body)) {
      gpus_used_elsewhere = gpus_used_elsewhere || container || work;
      continue;
    }
    for (const Word& word : command.words) {
      if (!is_listed(word.text, container_gpu_flags)) continue;
      out.add(word.span, "{} comes after the image, so {} does not read it", word.text, container->name)
          .leads_to("it will be taken for the command or one of its arguments, and the container will have no GPU")
          .advise("put `{}` before the image", word.text);
      return;
    }
    if (!needs_flag) continue;
    if (is_listed(command.name(), "nvidia-smi torchrun")) work = command.words.front().span;
    if (work) {
      report_missing(*container, *work, job, out).at_most(surely_nvidia() ? Severity::warning : Severity::note);
      return;
    }
    if (does_work(command)) suspect = &command;
  }
  if (!suspect || gpus_used_elsewhere) return;
  // A job that asks for GPUs uses them somewhere.
  const auto works_outside = [](const Command& command) { return does_work(command) && !container_of(command); };
  const std::string image = to_lower(container_of(*suspect)->words.back().text);
  const bool gpu_image = has(image, "torch") || has(image, "tensorflow") || has(image, "cuda");
  if ((gpu_image || std::none_of(job.body.commands.begin(), job.body.commands.end(), works_outside)) &&
      (!job.placement().gpus.empty() || surely_nvidia() ||
       commands_mention(job.body, "python torch tensorflow jax fold gpu.sif gromacs namd relion dorado ollama"))) {
    report_missing(*container_of(*suspect), {}, job, out).at_most(Severity::note);
  }
}

}  // namespace

extern const Rule rule{
    .name = "container-gpu-flag", .severity = Severity::warning, .outcome = Outcome::fails, .check = check};

}  // namespace sbatchlint::rules::container_gpu_flag
