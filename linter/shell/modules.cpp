#include "linter/shell/modules.h"

#include <algorithm>

#include "linter/base/text.h"
#include "linter/model/options.h"
#include "linter/shell/limits.h"

namespace sbatchlint::shell {
namespace {

constexpr std::size_t max_modules = 500;

enum class ModuleAction { load, unload, swap, clear, none };

constexpr std::pair<std::string_view, ModuleAction> module_verbs[] = {
    {"load add try-load try-add", ModuleAction::load},
    {"unload rm remove del delete", ModuleAction::unload},
    {"swap switch sw", ModuleAction::swap},
    {"purge reset restore r clear", ModuleAction::clear},
    {"list li avail av spider show display help whatis use unuse save savelist describe keyword key update refresh "
     "reload is-loaded is-avail overview",
     ModuleAction::none},
};

std::optional<ModuleAction> module_action(std::string_view verb) {
  for (const auto& [verbs, action] : module_verbs) {
    if (is_listed(verb, verbs)) return action;
  }
  return std::nullopt;
}

Module module_named(std::string_view text, Span span) {
  const std::size_t slash = std::min(text.find('/'), text.size());
  return {std::string(text.substr(0, slash)), std::string(text.substr(std::min(slash + 1, text.size()))), span};
}

void unload_module(std::vector<Module>& loaded, const Module& module) {
  if (!contains(module.name, unknown_text)) {
    std::erase_if(loaded, [&](const Module& other) { return other.name == module.name; });
    return;
  }
  for (Module& other : loaded) other.always = false;
}

// A new version replaces the old, but compiler/gcc and compiler/cuda are different packages.
void load_module(std::vector<Module>& loaded, Module module) {
  const auto package = [](const Module& named) {
    const bool in_folder = !named.version.empty() && is_letter(named.version[0]);
    return in_folder ? std::string_view(named.version).substr(0, named.version.find('/')) : std::string_view();
  };
  std::erase_if(loaded,
                [&](const Module& other) { return other.name == module.name && package(other) == package(module); });
  if (loaded.size() == max_modules) throw LimitReached{"the script loads too many modules"};
  loaded.push_back(std::move(module));
}

}  // namespace

std::vector<Module> modules_after(const std::vector<Word>& command, std::vector<Module> loaded) {
  const bool is_ml = command[0].text == "ml";
  std::optional<ModuleAction> action;
  bool first_operand = true;
  for (std::size_t at = 1; at < command.size(); ++at) {
    const std::string_view text = command[at].text;
    const Span span = command[at].written_at;
    if (text.empty()) continue;
    if (text[0] == '-') {
      if (is_ml && text.size() > 1 && text[1] != '-') unload_module(loaded, module_named(text.substr(1), span));
      continue;
    }
    if (!action) {
      action = module_action(text);
      if (action == ModuleAction::clear) return {};
      if (action) continue;
      action = is_ml ? ModuleAction::load : ModuleAction::none;
    }
    const bool swaps_out = action == ModuleAction::swap && first_operand && at + 1 < command.size();
    if (action == ModuleAction::unload || swaps_out) {
      unload_module(loaded, module_named(text, span));
    } else if (action != ModuleAction::none) {
      load_module(loaded, module_named(text, span));
    }
    first_operand = false;
  }
  return loaded;
}

}  // namespace sbatchlint::shell
