#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "linter/cuda/routes.h"

namespace sbatchlint::cuda {

// NAME=value, as an argument or in the environment.
struct BuildSetting {
  std::string name;
  std::string value;
  Span span;
  std::string prefix;  // as it is written before the value: "-DNAME="
};

std::optional<BuildSetting> exported_setting(const Job& job, const Command& command, std::string_view name);
// The arguments of the form NAME=value.
std::vector<BuildSetting> argument_settings(const Command& command);

// The toolkit that a build system will find.
ToolkitChoice build_system_toolkit(const Job& job, const Command& command, const Command* environment_change);

// "80" or "90a" as machine code.
std::optional<Target> numbered_target(std::string_view number);

// Collects the targets that a route names, and asks the toolkit about them as if they were -gencode flags.
class TargetList {
 public:
  TargetList(const Command& command, Build::Route route, std::string tool, Build::Reach reach);

  // The entries that follow are written in this setting.
  void read_from(const BuildSetting& setting);
  void add(Target target);
  void add_with_ptx(Target target);
  void add_gfx(std::string_view entry);  // "gfx90a" or "gfx90a:xnack-"
  void add_keyword(std::string_view keyword);
  void allow_ptx() { build_.may_hold_ptx = true; }
  void give_up() { arguments_.complete = false; }
  void refuse_entry(std::string_view entry);
  void refuse(std::string message, std::string help = {});

  // Nothing when no setting was read.
  std::optional<BuildStep> finish(ToolkitChoice toolkit, const Catalogue& catalogue);

 private:
  Build build_;
  NvccArguments arguments_;
};

}  // namespace sbatchlint::cuda
