#include <algorithm>

#include "linter/cuda/gpu_work.h"
#include "linter/launch/work.h"
#include "linter/model/options.h"
#include "linter/model/rule.h"

namespace sbatchlint::rules::container_gpu_flag {
namespace {

using namespace launch;

constexpr std::string_view gpu_flags = "--nv --nvccli --rocm";

const Wrapper* container_of(const Command& command) {
  const Wrapper* container = command.wrapper("apptainer");
  return container ? container : command.wrapper("singularity");
}

bool may_pass_gpus(const Wrapper& container, const Command& command, const Body& body) {
  for (const std::string_view program : {"APPTAINER", "SINGULARITY"}) {
    for (const std::string_view setting : {"NV", "NVCCLI", "ROCM"}) {
      if (body.variable(command, strf("{}_{}", program, setting))) return true;
    }
  }
  const std::span<const Word> words = container.words;
  // An unknown last word is the image, unless the command's first word is.
  const bool image_follows = command.words.front().text.ends_with(".sif");
  return find_option(words, gpu_flags) || may_hide_options(image_follows ? words : words.first(words.size() - 1));
}

// Whether any command, such as a module load or an image's name, holds one of the blank-separated `signs`.
bool mentions(const Body& body, std::string_view signs) {
  const auto parts = split_words(signs);
  const auto holds_sign = [&](const std::vector<Word>& words) {
    return std::any_of(words.begin(), words.end(), [&](const Word& word) {
      const std::string text = to_lower(word.text);
      return std::any_of(parts.begin(), parts.end(), [&](std::string_view sign) { return has(text, sign); });
    });
  };
  return std::any_of(body.commands.begin(), body.commands.end(), [&](const Command& command) {
    const Wrapper* container = container_of(command);
    return holds_sign(command.words) || (container && holds_sign(container->words));
  });
}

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
  const bool needs_flag = asks_for_gpus(job.request()) == true && !mentions(job.body, "rocm .amd");
  const bool surely_nvidia = mentions(job.body, "cuda nvidia nvcr.io");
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
      if (!is_listed(word.text, gpu_flags)) continue;
      out.add(word.span, "{} comes after the image, so {} does not read it", word.text, container->name)
          .leads_to("it will be taken for the command or one of its arguments, and the container will have no GPU")
          .advise("put `{}` before the image", word.text);
      return;
    }
    if (!needs_flag) continue;
    if (is_listed(command.name(), "nvidia-smi torchrun")) work = command.words.front().span;
    if (work) {
      report_missing(*container, *work, job, out).at_most(surely_nvidia ? Severity::warning : Severity::note);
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
      (surely_nvidia || !job.placement().gpus.empty() ||
       mentions(job.body, "python torch tensorflow jax fold gpu.sif gromacs namd relion dorado ollama"))) {
    report_missing(*container_of(*suspect), {}, job, out).at_most(Severity::note);
  }
}

}  // namespace

extern const Rule rule{
    .name = "container-gpu-flag", .severity = Severity::warning, .outcome = Outcome::fails, .check = check};

}  // namespace sbatchlint::rules::container_gpu_flag
