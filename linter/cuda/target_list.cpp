#include "linter/cuda/target_list.h"

#include <algorithm>

#include "linter/base/format.h"
#include "linter/base/text.h"
#include "linter/cuda/toolkit_in_force.h"
#include "linter/model/options.h"

namespace sbatchlint::cuda {

std::optional<BuildSetting> exported_setting(const Job& job, const Command& command, std::string_view name) {
  const Assignment* variable = job.body.variable(command, name);
  if (!variable || !variable->exported || variable->value.text.empty()) return std::nullopt;
  return BuildSetting{variable->name, std::string(options_in_variable(variable->value)), variable->span,
                      variable->name + "="};
}

std::vector<BuildSetting> argument_settings(const Command& command) {
  std::vector<BuildSetting> settings;
  for (const Word& word : command.words) {
    const std::size_t equals = word.text.find('=');
    if (equals == std::string::npos) continue;
    settings.push_back(
        {word.text.substr(0, equals), word.text.substr(equals + 1), word.span, word.text.substr(0, equals + 1)});
  }
  return settings;
}

ToolkitChoice build_system_toolkit(const Job& job, const Command& command, const Command* environment_change) {
  const auto is_set = [&](std::string_view name) { return job.body.variable(command, name) != nullptr; };
  const auto names_compiler = [](const BuildSetting& setting) {
    const std::string name = to_upper(setting.name);
    return name == "NVCC" || has(name, "CUDA_COMPILER") ||
           (has(name, "CUDA") && (has(name, "ROOT") || has(name, "HOME") || has(name, "PATH") || has(name, "DIR")));
  };
  if (runs_apart(command) || is_set("CUDA_HOME") || is_set("CUDA_PATH") || is_set("CUDACXX") ||
      std::ranges::any_of(argument_settings(command), names_compiler)) {
    return any_toolkit(*job.catalogue);
  }
  return ambient_toolkit(job, command, environment_change);
}

std::optional<Target> numbered_target(std::string_view number) { return parse_target(strf("sm_{}", number)); }

TargetList::TargetList(const Command& command, Build::Route route, std::string tool, Build::Reach reach)
    : build_{.span = command.span, .route = route, .reach = reach, .tool = std::move(tool)} {}

void TargetList::read_from(const BuildSetting& setting) {
  if (build_.target_flags.empty()) build_.setting = setting.prefix;
  build_.target_flags.push_back(setting.span);
  if (contains(setting.value, unknown_text)) give_up();
}

void TargetList::add(Target target) {
  arguments_.gencodes.push_back(
      {strf("arch={},code={}", target.as(Target::Kind::ptx).name(), target.name()), build_.target_flags.back()});
}

void TargetList::add_with_ptx(Target target) {
  add(target);
  add(target.as(Target::Kind::ptx));
}

void TargetList::add_gfx(std::string_view entry) {
  const std::string_view name = split(entry, ':').front();
  const std::string_view number = name.substr(std::min<std::size_t>(name.size(), 3));
  if (has(name, "generic") || is_one_of(name, {"native", "amdgcnspirv", "all"})) return give_up();
  if (!name.starts_with("gfx") || number.size() < 3 ||
      number.find_first_not_of("0123456789abcdef") != std::string_view::npos) {
    return refuse(strf("{} has no target '{}'", build_.tool, entry),
                  "write the card's gfx name in lower case, as `rocminfo` prints it");
  }
  build_.gfx.emplace_back(name);
}

void TargetList::add_keyword(std::string_view keyword) {
  if (keyword == "native") return give_up();
  arguments_.archs.push_back({std::string(keyword), build_.target_flags.back()});
}

void TargetList::refuse_entry(std::string_view entry) { refuse(strf("{} has no target '{}'", build_.tool, entry)); }

void TargetList::refuse(std::string message, std::string help) {
  if (!arguments_.refusal) arguments_.refusal = {build_.target_flags.back(), std::move(message), std::move(help)};
}

std::optional<BuildStep> TargetList::finish(ToolkitChoice toolkit, const Catalogue& catalogue) {
  if (build_.target_flags.empty()) return std::nullopt;
  build_.toolkit_choice = std::move(toolkit);
  if (!arguments_.complete || arguments_.refusal) build_.gfx.clear();
  if (arguments_.complete && arguments_.refusal) {
    build_.refusal = arguments_.refusal;
  } else if (!arguments_.archs.empty() || !arguments_.gencodes.empty()) {
    settle_targets(arguments_, catalogue, build_);
    if (build_.refusal) {  // it is in nvcc's words
      build_.refusal->help.clear();
      if (build_.reach == Build::Reach::direct) {
        build_.refusal->message = strf("no CUDA toolkit can build these targets for {}", build_.tool);
      }
    }
  }
  return BuildStep{.build = std::move(build_)};
}

}  // namespace sbatchlint::cuda
