#include <algorithm>

#include "linter/base/text.h"
#include "linter/cuda/nvcc_targets.h"
#include "linter/cuda/routes.h"
#include "linter/cuda/toolkit_in_force.h"

namespace sbatchlint::cuda {
namespace {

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

}  // namespace

void settle_targets(const NvccArguments& arguments, const Catalogue& catalogue, Build& build) {
  NvccVerdict verdict = shared_verdict(arguments, build.toolkit_choice, catalogue);
  if (verdict.refusal && build.toolkit_choice.basis == ToolkitChoice::Basis::site_default) {
    // The default may have moved on since the profile was written.
    NvccVerdict with_any = shared_verdict(arguments, any_toolkit(catalogue), catalogue);
    verdict.images = std::move(with_any.images);
    if (with_any.refusal) verdict.refusal = std::move(with_any.refusal);
  }
  build.images = std::move(verdict.images);
  build.refusal = std::move(verdict.refusal);
}

std::optional<BuildStep> nvcc_step(const Job& job, const Command& command, const Command* environment_change) {
  if (command.name() != "nvcc") return std::nullopt;
  using Product = NvccArguments::Product;
  const NvccArguments arguments = read_nvcc_arguments(job.body, command);
  if (arguments.only_informs) return std::nullopt;

  Build build{.span = command.span, .toolkit_choice = toolkit_in_force(job, command, environment_change)};
  build.compiles_kernels = arguments.compiles_kernels || !arguments.complete;
  note_target_flags(arguments, build);

  settle_targets(arguments, *job.catalogue, build);
  return BuildStep{.build = std::move(build),
                   .output = std::string(base_name(arguments.output)),
                   .makes_program = arguments.product == Product::program,
                   .makes_loadable_code = arguments.product != Product::text,
                   .runs_program = arguments.runs_program};
}

}  // namespace sbatchlint::cuda
