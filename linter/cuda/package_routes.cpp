#include <algorithm>

#include "linter/base/format.h"
#include "linter/base/text.h"
#include "linter/cuda/installs.h"
#include "linter/cuda/target_list.h"
#include "linter/cuda/toolkit_in_force.h"

namespace sbatchlint::cuda {
namespace {

void read_torch_entry(std::string_view entry, const Catalogue& catalogue, TargetList& list) {
  const auto named = std::ranges::find(catalogue.torch_names, entry, &TargetName::name);
  if (named != catalogue.torch_names.end()) {
    for (const Target target : named->targets) list.add(target);
    return;
  }
  // A build of PyTorch itself knows more words, such as Common and Maxwell+Tegra.
  if (is_letter(entry.front()) && !has(entry, "_")) return list.give_up();
  const std::string_view number = split(entry, '+').front();
  const std::string_view suffix = entry.substr(number.size());
  const auto parts = split(number, '.');
  const bool is_dotted = parts.size() == 2 && !parts[1].empty() && (parts[1].size() == 1 || is_letter(parts[1][1]));
  const auto target = is_dotted ? numbered_target(strf("{}{}", parts[0], parts[1])) : std::nullopt;
  if (!target || !is_one_of(suffix, {"", "+PTX"})) return list.refuse_entry(entry);
  list.add(*target);
  if (!suffix.empty()) list.add(target->as(Target::Kind::ptx));
}

void read_spack_entry(std::string_view entry, TargetList& list) {
  if (const auto target = numbered_target(entry)) return list.add_with_ptx(*target);
  if (entry == "none" || entry.find_first_of(" ^%+~") != std::string_view::npos) return list.give_up();
  list.refuse_entry(entry);
}

}  // namespace

std::optional<BuildStep> torch_step(const Job& job, const Command& command, const Command* environment_change) {
  if (!installs_from_source(command)) return std::nullopt;
  const auto setting = exported_setting(job, command, "TORCH_CUDA_ARCH_LIST");
  if (!setting) return std::nullopt;
  TargetList list(command, Build::Route::torch, "PyTorch", Build::Reach::passed);
  list.read_from(*setting);
  for (const std::string_view entry : split_words(setting->value, "; ")) read_torch_entry(entry, *job.catalogue, list);
  return list.finish(build_system_toolkit(job, command, environment_change), *job.catalogue);
}

std::optional<BuildStep> spack_step(const Job& job, const Command& command, const Command* /*environment_change*/) {
  if (command.name() != "spack" || !installs_packages(command)) return std::nullopt;
  TargetList list(command, Build::Route::spack, "Spack", Build::Reach::passed);
  for (BuildSetting& setting : argument_settings(command)) {
    if (!is_one_of(setting.name, {"cuda_arch", "amdgpu_target"})) continue;
    if (setting.value.starts_with('=')) setting.value.erase(0, 1);  // == passes the value on to dependencies
    list.read_from(setting);
    for (const std::string_view entry : split_words(setting.value, ",")) {
      if (setting.name == "cuda_arch") {
        read_spack_entry(entry, list);
      } else if (entry != "none") {
        list.add_gfx(entry);
      }
    }
  }
  return list.finish(any_toolkit(*job.catalogue), *job.catalogue);  // Spack chooses its own
}

}  // namespace sbatchlint::cuda
