#include "linter/cuda/find_builds.h"

#include <algorithm>
#include <map>

#include "linter/base/text.h"
#include "linter/cuda/nvcc_arguments.h"
#include "linter/cuda/nvcc_targets.h"
#include "linter/cuda/toolkit_in_force.h"

namespace sbatchlint::cuda {
namespace {

// What a route (so far, only nvcc) reports about one command.
struct BuildStep {
  Build build;
  std::string output;  // without its folder
  bool makes_program = false;
  bool makes_loadable_code = true;
  bool runs_program = false;
};

// The targets of toolkits older than the table cannot be told from slips.
bool names_ancient_target(const NvccArguments& arguments, const Catalogue& catalogue) {
  const auto is_ancient = [&](const NvccFlag& flag) {
    return std::ranges::any_of(split_words(flag.value, "=,[]\""), [&](std::string_view name) {
      const auto target = parse_target(name);
      return target && target->capability < catalogue.toolkits.front().targets.front().capability;
    });
  };
  return std::ranges::any_of(arguments.archs, is_ancient) || std::ranges::any_of(arguments.gencodes, is_ancient);
}

// A refusal when every toolkit that it may be refuses, and images when all that accept agree on them.
NvccVerdict shared_verdict(const NvccArguments& arguments, const ToolkitChoice& choice, const Catalogue& catalogue) {
  if (choice.may_be_older && names_ancient_target(arguments, catalogue)) return {};
  NvccVerdict shared;
  for (const Toolkit* toolkit : choice.candidates) {
    NvccVerdict verdict = nvcc_verdict(arguments, *toolkit, catalogue);
    if (!verdict.refusal) {
      if (!verdict.images || (shared.images && shared.images != verdict.images)) return {};
      shared.images = std::move(verdict.images);
    } else if (!shared.refusal || !shared.refusal->missing.empty()) {
      shared.refusal = std::move(verdict.refusal);  // a fault that no other toolkit would cure says more
    }
  }
  if (shared.images) shared.refusal.reset();
  return shared;
}

void note_target_flags(const NvccArguments& arguments, Build& build) {
  if (!arguments.archs.empty()) build.target_flags.push_back(arguments.archs.back().span);
  for (const NvccFlag& flag : arguments.codes) build.target_flags.push_back(flag.span);
  for (const NvccFlag& flag : arguments.gencodes) build.target_flags.push_back(flag.span);
  if (build.target_flags.empty()) build.target_source = Build::TargetSource::toolkit_default;
  if (!arguments.archs.empty() && arguments.archs.back().value == "native") {
    build.target_source = Build::TargetSource::build_host;
  }
}

std::optional<BuildStep> nvcc_step(const Job& job, const Command& command, const Command* environment_change) {
  using Product = NvccArguments::Product;
  const NvccArguments arguments = read_nvcc_arguments(job.body, command);
  if (arguments.only_informs) return std::nullopt;

  const Catalogue& catalogue = *job.catalogue;
  Build build{.span = command.span, .toolkit_choice = toolkit_in_force(job, command, environment_change)};
  build.toolkit = parse_release(build.toolkit_choice.version);
  build.always = command.always;
  build.compiles_kernels = arguments.compiles_kernels || !arguments.complete;
  note_target_flags(arguments, build);

  NvccVerdict verdict = shared_verdict(arguments, build.toolkit_choice, catalogue);
  if (verdict.refusal && build.toolkit_choice.basis == ToolkitChoice::Basis::site_default) {
    // The default may have moved on since the profile was written.
    NvccVerdict with_any = shared_verdict(arguments, any_toolkit(catalogue), catalogue);
    verdict.images = std::move(with_any.images);
    if (with_any.refusal) verdict.refusal = std::move(with_any.refusal);
  }
  build.images = std::move(verdict.images);
  if (!command.in_condition)
    build.refusal = std::move(verdict.refusal);  // else the script is asking nvcc what it can do

  return BuildStep{.build = std::move(build),
                   .output = std::string(base_name(arguments.output)),
                   .makes_program = arguments.product == Product::program,
                   .makes_loadable_code = arguments.product != Product::text,
                   .runs_program = arguments.runs_program};
}

bool cannot_run_gpu_code(const Command& command) {
  return is_one_of(command.name(),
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
    if (cannot_run_gpu_code(command)) return;
    runs_something_ = true;
    const std::string name(command.name());
    if (command.always) {
      uses_[name] = Build::Use::certain;
    } else if (!uses_.contains(name) || uses_[name] == Build::Use::never) {
      uses_[name] = Build::Use::possible;
    }
  }

  Build::Use note_build(const BuildStep& step) {
    if (!step.makes_loadable_code) return Build::Use::never;
    if (step.runs_program) return Build::Use::certain;
    if (!step.makes_program) return runs_something_ ? Build::Use::possible : Build::Use::never;
    const Build::Use fallback = runs_something_ ? Build::Use::possible : Build::Use::left_for_later;
    if (contains(step.output, unknown_text)) return fallback;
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

}  // namespace

CudaUse find_builds(const Job& job) {
  const std::vector<Command>& commands = job.body.commands;
  std::map<const Command*, BuildStep> steps;
  const Command* environment_change = nullptr;
  for (const Command& command : commands) {
    if (may_bring_own_toolkit(command)) environment_change = &command;
    if (command.name() != "nvcc" || job.catalogue->toolkits.empty()) continue;
    if (auto step = nvcc_step(job, command, environment_change)) steps.emplace(&command, std::move(*step));
  }
  if (steps.empty()) return {};

  CudaUse use;
  LaterWork later;
  for (std::size_t i = commands.size(); i-- > 0;) {
    const Command* command = &commands[i];
    if (const auto found = steps.find(command); found != steps.end()) {
      found->second.build.use = later.note_build(found->second);
      use.builds.push_back(std::move(found->second.build));
    } else if (command->name() != "nvcc") {
      later.note_command(*command);
    }
  }
  std::ranges::reverse(use.builds);
  return use;
}

}  // namespace sbatchlint::cuda
