#include "linter/cuda/gpu_work.h"

#include <algorithm>
#include <set>

#include "linter/base/text.h"
#include "linter/model/options.h"

namespace sbatchlint::cuda {
namespace {

// "--Use_GPU" and "trainer.use_gpu" both give "use-gpu".
std::string setting_name(std::string_view word) {
  word = word.substr(word.rfind('.') + 1);
  std::string name = to_lower(word.substr(std::min(word.find_first_not_of("-+"), word.size())));
  std::replace(name.begin(), name.end(), '_', '-');
  return name;
}

bool setting_picks_gpu(std::string_view name, std::string_view written_value) {
  const std::string value = to_lower(written_value);
  if (is_one_of(name, {"device", "devices", "accelerator", "backend", "platform", "nb", "pme", "sf", "suffix", "x",
                       "nproc-per-node"})) {
    return value == "gpu" || value == "cuda" || value.starts_with("cuda:") || value == "nccl";
  }
  if (is_one_of(name, {"gpus", "num-gpus", "ngpus", "n-gpus", "ngpu"})) return parse_integer(value) > 0;
  return is_one_of(name, {"cuda", "use-cuda", "use-gpu", "gpu", "multi-gpu"}) &&
         !is_one_of(value, {"false", "no", "off", "0", "-1", "none"}) && !has(value, {&unknown_text, 1});
}

bool is_gpu_program(const Command& command) {
  const std::string_view name = command.name();
  return name.starts_with("pmemd.cuda") || is_one_of(name, {"deepspeed", "vllm", "compute-sanitizer", "nvprof"});
}

// Their arguments are text, a build's settings, or another job's request.
bool only_mentions_gpus(std::string_view name) {
  return is_one_of(name, {"echo",  "printf", "sbatch", "salloc", "bsub",      "sinfo",     "squeue", "module", "ml",
                          "make",  "cmake",  "nvcc",   "nvc",    "nvc++",     "nvfortran", "pip",    "pip3",   "conda",
                          "mamba", "spack",  "grep",   "sed",    "configure", "mkdir",     "test",   "[",      "set"});
}

bool is_conditional(const Command& command) { return !command.tested.empty() || command.in_condition; }

// Whether it runs what an earlier nvcc command has built.
bool runs_cuda_build(const Command& command, std::set<std::string_view>& built) {
  if (command.name() != "nvcc") return has(command.words.front().text, "/") && built.contains(command.name());
  const auto output = find_option(command.words, "-o --output-file");
  built.insert(output ? base_name(output->value) : std::string_view("a.out"));
  return false;
}

bool holds_cuda_code(const Word& word) { return has(word.text, ".cuda()"); }

}  // namespace

std::optional<Span> gpu_work_in(const Command& command) {
  if (is_gpu_program(command)) return command.words.front().span;
  if (only_mentions_gpus(command.name())) return std::nullopt;
  for (std::size_t i = 1; i < command.words.size(); ++i) {
    const Word& word = command.words[i];
    const std::string_view text = word.text;
    if (const auto equals = text.find('='); equals != std::string_view::npos) {
      if (setting_picks_gpu(setting_name(text.substr(0, equals)), text.substr(equals + 1))) return word.span;
    } else if (text.starts_with('-')) {
      const Word* next = i + 1 < command.words.size() ? &command.words[i + 1] : nullptr;
      if (!setting_picks_gpu(setting_name(text), next ? std::string_view(next->text) : "")) continue;
      const bool has_value = next && !next->text.starts_with('-') && next->span.begin > word.span.begin;
      return has_value ? Span{word.span.begin, next->span.end} : word.span;
    }
  }
  return std::nullopt;
}

std::optional<Span> first_gpu_work(const Body& body) {
  for (const Command& command : body.commands) {
    if (is_conditional(command)) continue;
    if (const auto work = gpu_work_in(command)) return work;
  }
  return std::nullopt;
}

std::optional<Span> first_likely_gpu_work(const Body& body) {
  std::set<std::string_view> built;
  for (const Command& command : body.commands) {
    if (is_conditional(command)) continue;
    for (const Wrapper& wrapper : command.wrappers) {
      const auto flag = std::ranges::find(wrapper.words, "--nv", &Word::text);
      if (flag != wrapper.words.end()) return flag->span;
    }
    const bool inline_code =
        command.name().starts_with("python") && (std::ranges::any_of(command.words, holds_cuda_code) ||
                                                 (command.heredoc && holds_cuda_code(command.heredoc->text)));
    if (inline_code || runs_cuda_build(command, built)) return command.words.front().span;
  }
  return std::nullopt;
}

}  // namespace sbatchlint::cuda
