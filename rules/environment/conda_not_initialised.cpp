#include <algorithm>

#include "linter/model/options.h"
#include "linter/model/rule.h"

namespace sbatchlint::rules::conda_not_initialised {
namespace {

// How far the script has gone towards defining a tool's shell function.
enum class Hook { absent, possible, present };

bool is_conda_tool(std::string_view name) { return is_listed(name, "conda mamba micromamba"); }

bool runs_verb(const Command& command, std::string_view verb) {
  return is_conda_tool(command.name()) && command.words.size() > 1 && command.words[1].text == verb;
}

bool asks_for_rc_files(std::string_view option) {
  if (option.starts_with("--")) return option == "--login";
  return option.starts_with('-') && option.find_first_of("li") != std::string_view::npos;
}

bool reads_rc_files(const Job& job, const Command& command) {
  const auto is_login_option = [&](const Directive& directive) {
    return job.header.scheduler == Scheduler::lsf && directive.origin.option == "-L";
  };
  const Wrapper* shell = command.wrapper("bash");
  return std::ranges::any_of(split_words(job.source.line_text(1)), asks_for_rc_files) ||
         std::ranges::any_of(job.header.directives, is_login_option) ||
         (shell && std::ranges::any_of(shell->words, asks_for_rc_files, &Word::text));
}

bool mentions(std::string_view name, std::string_view parts) {
  return std::ranges::any_of(split_words(parts), [&](std::string_view part) { return has(name, part); });
}

Hook hook_from_module(const Word& word) {
  const std::string name = to_lower(word.text);
  if (!word.known() || name == "restore" || mentions(name, "conda mamba forge")) return Hook::present;
  // Some sites build these modules on conda.
  return mentions(name, "python torch tensorflow jupyter") ? Hook::possible : Hook::absent;
}

// What the modules provide once this module command has run.
Hook hook_after_module_command(const Command& command, Hook before) {
  Hook named = Hook::absent;
  for (const Word& word : command.words) named = std::max(named, hook_from_module(word));
  const auto has_verb = [&](std::string_view verbs) {
    return std::ranges::any_of(command.words, [&](const Word& word) { return is_listed(word.text, verbs); });
  };
  const bool unloads = has_verb("unload rm");
  // The shell function outlives the module at some sites.
  if (has_verb("purge reset") || (unloads && named == Hook::present)) return std::min(before, Hook::possible);
  return unloads ? before : std::max(before, named);
}

Hook hook_from_file(const Word& path, std::string_view tool) {
  const std::string_view file = base_name(path.text);
  if (file == "modules.sh" || file == "lmod.sh") return Hook::absent;
  if (path.text == "/etc/profile" || (file == "conda.sh" && tool != "conda")) return Hook::possible;
  const bool named_for_it = path.text == "activate" || file.find(unknown_text) != std::string_view::npos ||
                            mentions(to_lower(path.symbolic()), "conda mamba forge") ||
                            mentions(to_lower(file), "bashrc zshrc profile env setup init start");
  // Any other file may load the hook too, but nothing says that it does.
  return named_for_it ? Hook::present : Hook::possible;
}

Hook hook_from(const Command& command, std::string_view tool) {
  const std::string_view name = command.name();
  if (name.empty() || name == "eval") return Hook::present;
  const bool sources = (name == "source" || name == ".") && command.words.size() > 1;
  return sources ? hook_from_file(command.words[1], tool) : Hook::absent;
}

std::string hook_line(std::string_view tool) {
  return tool == "conda" ? "eval \"$(conda shell.bash hook)\"" : strf("eval \"$({} shell hook --shell bash)\"", tool);
}

// The tool then runs as a program, which cannot change the shell that started it.
bool bypasses_function(const Command& command) {
  return has(command.words[0].text, "/") || (!command.wrappers.empty() && command.wrappers.back().name == "srun");
}

void check(const Job& job, Findings& out) {
  const auto& commands = job.body.commands;
  const auto activate = std::ranges::find_if(commands, [](const Command& one) { return runs_verb(one, "activate"); });
  if (job.header.directives.empty() || activate == commands.end()) return;
  const std::string_view tool = activate->name();
  if (bypasses_function(*activate)) {
    out.add(activate->span, "{} runs as a separate program here, so it cannot activate an environment", tool)
        .leads_to("the job stops here, or goes on with the wrong Python")
        .advise("write `{}`, then plain `{} activate`", hook_line(tool), tool);
    return;
  }
  Hook hook = reads_rc_files(job, *activate) ? Hook::present : Hook::absent;
  Hook from_modules = Hook::absent;
  for (auto earlier = commands.begin(); earlier != activate; ++earlier) {
    hook = std::max(hook, hook_from(*earlier, tool));
    if (is_listed(earlier->name(), "module ml")) from_modules = hook_after_module_command(*earlier, from_modules);
  }
  hook = std::max(hook, from_modules);
  if (hook == Hook::present) return;

  Finding& finding = out.add(activate->span, "`{} activate` needs a shell hook that this job {} loaded", tool,
                             hook == Hook::possible ? "may not have" : "has not")
                         .leads_to("the job stops here, or goes on with the wrong Python")
                         .advise("put `{}` before it, or use `{} run -n NAME`", hook_line(tool), tool);
  const auto init = std::find_if(commands.begin(), activate, [](const Command& one) { return runs_verb(one, "init"); });
  if (init != activate) finding.also(init->span, "this edits ~/.bashrc, and does nothing for the running shell");
  if (hook == Hook::possible) finding.at_most(Severity::note);
  const std::size_t start = job.source.line_span(job.source.line_of(activate->span.begin)).begin;
  if (start == activate->span.begin && activate->wrappers.empty()) {
    finding.fixed_by(Fix::Safety::unsafe, "load the hook", {{{start, start}, hook_line(tool) + "\n"}});
  }
}

}  // namespace

extern const Rule rule{
    .name = "conda-not-initialised", .severity = Severity::warning, .outcome = Outcome::fails, .check = check};

}  // namespace sbatchlint::rules::conda_not_initialised
