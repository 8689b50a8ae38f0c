#include "linter/cuda/find_builds.h"

#include <algorithm>
#include <map>

#include "linter/base/text.h"
#include "linter/cuda/installs.h"
#include "linter/cuda/routes.h"
#include "linter/cuda/toolkit_in_force.h"

namespace sbatchlint::cuda {
namespace {

using RouteReader = std::optional<BuildStep> (*)(const Job&, const Command&, const Command* environment_change);
constexpr RouteReader route_readers[] = {nvcc_step, make_step, cmake_step, torch_step, compiler_step, spack_step};

std::optional<BuildStep> step_of(const Job& job, const Command& command, const Command* environment_change) {
  for (const RouteReader read : route_readers) {
    std::optional<BuildStep> step = read(job, command, environment_change);
    if (!step) continue;
    step->build.toolkit = parse_release(step->build.toolkit_choice.version);
    step->build.always = command.always;
    if (command.in_condition) step->build.refusal.reset();  // the script is asking what the compiler can do
    return step;
  }
  return std::nullopt;
}

bool only_prepares(const Command& command) {
  if (is_one_of(command.name(), {"make", "gmake", "ninja"})) return !has_running_goal(command);
  return may_bring_own_toolkit(command) || installs_packages(command) ||
         is_one_of(command.name(), {"nvcc",       "cmake",      "configure", "git",     "wget",     "curl",  "unzip",
                                    "nproc",      "pip",        "pip3",      "unset",   "ulimit",   "env",   "printenv",
                                    "scontrol",   "sed",        "awk",       "dirname", "basename", "pushd", "popd",
                                    "virtualenv", "deactivate", "trap",      "[["});
}

bool cannot_run_gpu_code(const Command& command) {
  return only_prepares(command) ||
         is_one_of(command.name(),
                   {"echo",  "printf", "date",   "ls",       "cd",         "pwd",       "cp",       "mv",    "rm",
                    "mkdir", "chmod",  "ln",     "cat",      "tar",        "rsync",     "install",  "strip", "ar",
                    "file",  "ldd",    "exit",   "true",     ":",          "test",      "[",        "set",   "export",
                    "wait",  "sleep",  "module", "ml",       "sbatch",     "bsub",      "tee",      "grep",  "touch",
                    "gcc",   "g++",    "which",  "hostname", "nvidia-smi", "cuobjdump", "nvdisasm", "head",  "tail"});
}

// Walks a script backwards, and so knows at each build what the rest of the job does.
class LaterWork {
 public:
  void note_command(const Command& command) {
    runs_something_ = true;
    const std::string name(command.name());
    if (command.always) {
      uses_[name] = Build::Use::certain;
    } else if (!uses_.contains(name) || uses_[name] == Build::Use::never) {
      uses_[name] = Build::Use::possible;
    }
  }

  bool runs_something() const { return runs_something_; }

  Build::Use note_build(const BuildStep& step) {
    if (!step.makes_loadable_code) return Build::Use::never;
    if (step.runs_program) return Build::Use::certain;
    if (!step.makes_program) return runs_something_ ? Build::Use::possible : Build::Use::never;
    const Build::Use fallback = runs_something_ ? Build::Use::possible : Build::Use::left_for_later;
    if (step.output.empty() || contains(step.output, unknown_text)) return fallback;
    Build::Use& next = uses_.try_emplace(step.output, fallback).first->second;
    const Build::Use use = next;
    // This build may overwrite an earlier one's program.
    next = step.build.always && use == Build::Use::certain ? Build::Use::never : std::min(use, fallback);
    return use;
  }

 private:
  std::map<std::string, Build::Use> uses_;  // by program name
  bool runs_something_ = false;
};

bool is_self_contained(const Command& command) {
  const std::string_view name = command.name();
  return runs_apart(command) || name.empty() || name.starts_with("python") || name.ends_with(".py") ||
         name.ends_with(".sh") ||
         is_one_of(name, {"torchrun", "accelerate", "deepspeed", "vllm", "jupyter", "julia", "matlab", "ollama", "bash",
                          "sh"});
}

void note_toolkit_use(ToolkitChoice toolkit, const Command& command, std::map<std::size_t, ToolkitUse>& uses) {
  if (toolkit.basis == ToolkitChoice::Basis::unknown) return;
  const std::size_t place = toolkit.span.begin;
  ToolkitUse& use = uses.try_emplace(place, ToolkitUse{std::move(toolkit)}).first->second;
  use.only_self_contained = use.only_self_contained && is_self_contained(command);
}

}  // namespace

CudaUse find_builds(const Job& job) {
  if (job.catalogue->toolkits.empty()) return {};
  const std::vector<Command>& commands = job.body.commands;
  CudaUse use;
  std::map<const Command*, BuildStep> steps;
  std::map<std::size_t, ToolkitUse> toolkits;  // by where each is chosen
  const Command* environment_change = nullptr;
  const Command* torch_install = nullptr;
  for (const Command& command : commands) {
    if (may_bring_own_toolkit(command)) environment_change = &command;
    if (installs_torch(command)) torch_install = &command;
    if (auto step = step_of(job, command, environment_change)) {
      steps.emplace(&command, std::move(*step));
    } else if (!cannot_run_gpu_code(command)) {
      note_toolkit_use(ambient_toolkit(job, command, environment_change), command, toolkits);
    }
  }
  for (auto& [place, toolkit] : toolkits) use.toolkits.push_back(std::move(toolkit));
  if (torch_install && torch_install->always) use.wheel = wheel_pinned_by(*torch_install, *job.catalogue);

  LaterWork later;
  for (std::size_t i = commands.size(); i-- > 0;) {
    const Command* command = &commands[i];
    if (command == torch_install && use.wheel) use.wheel->used = later.runs_something();
    if (const auto found = steps.find(command); found != steps.end()) {
      found->second.build.use = later.note_build(found->second);
      use.builds.push_back(std::move(found->second.build));
    } else if (!cannot_run_gpu_code(*command)) {
      later.note_command(*command);
    }
  }
  std::ranges::reverse(use.builds);
  return use;
}

}  // namespace sbatchlint::cuda
