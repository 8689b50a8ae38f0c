#include "rules/storage/path_uses.h"

#include <algorithm>

#include "linter/base/format.h"
#include "linter/base/text.h"
#include "linter/model/options.h"

namespace sbatchlint::rules::storage {
namespace {

using Role = PathUse::Role;

// One spelling for each variable: no braces, and the usual name of those that have two.
std::string canonical(std::string_view part) {
  std::string text(part);
  std::erase_if(text, [](char c) { return c == '{' || c == '}'; });
  if (text.ends_with("$SLURM_JOBID")) text.insert(text.end() - 2, '_');
  return is_one_of(text, {"$SLURM_JOB_USER", "$LOGNAME"}) ? "$USER" : text;
}

std::string resolved(std::string_view path, const std::string& folder) {
  constexpr std::size_t longest_folder = 1024;
  if (path.starts_with('/') || folder.empty()) return std::string(path);
  if (folder.size() > longest_folder) return "${?}";
  if (path.starts_with("${PWD}") || path.starts_with("..") || has(path, ":")) return "${?}";
  return path.starts_with('$') ? std::string(path) : strf("{}/{}", folder, path);
}

bool names_output(std::string_view option) {
  if (option == "-o") return true;
  const std::string name = to_lower(option);
  const auto parts = split_words(name, "-_.");
  const auto any_part = [&](std::string_view list) {
    return std::ranges::any_of(parts, [&](std::string_view part) { return is_listed(part, list); });
  };
  if (any_part("format type fmt every steps interval freq limit strategy size dim from load resume input"))
    return false;
  return any_part("out output outdir outfile outputdir save savedir results");
}

// Whether the command writes to its word at `index`, which follows the option `option` (empty if none).
bool writes_operand(const Command& command, std::size_t index, std::string_view option) {
  const std::string_view name = command.name();
  if (is_listed(name, "mkdir mktemp touch tee rm rmdir")) return true;
  if (is_listed(name, "cp mv rsync scp ln install")) {
    if (name == "ln" && command.words.size() < 4) return false;  // it may have no target
    const bool has_target = name != "rsync" && find_option(command.words, "-t --target-directory");
    return has_target ? is_listed(option, "-t --target-directory") : index + 1 == command.words.size();
  }
  if (name == "unzip") return option == "-d";
  if (name != "tar") return names_output(option);
  const std::string& mode = command.words[1].text;
  if (mode == "--extract" || (!mode.starts_with("--") && has(mode, "x"))) return is_listed(option, "-C --directory");
  return index == 2 && !mode.starts_with("--") && has(mode, "c") && mode.ends_with('f');
}

void add_operands(const Command& command, const std::string& folder, std::vector<PathUse>& uses) {
  if (has(command.words[0].text, "/")) {
    uses.push_back({resolved(command.words[0].symbolic(), folder), command.words[0].span, Role::named, &command});
  }
  std::string option;
  for (std::size_t index = 1; index < command.words.size(); ++index) {
    std::string text = command.words[index].symbolic();
    if (const std::size_t equals = text.find('='); equals < text.find('/')) {
      option = text.substr(0, equals);
      text.erase(0, equals + 1);
    } else if (text.starts_with('-')) {
      option = text;
      continue;
    }
    const Role role = writes_operand(command, index, option) ? Role::written : Role::named;
    uses.push_back({resolved(text, folder), command.words[index].span, role, &command});
    option.clear();
  }
}

void add_directives(const Request& request, std::vector<PathUse>& uses) {
  for (const auto* value : {&request.output, &request.error_output, &request.working_directory}) {
    const Role role = value == &request.working_directory ? Role::named : Role::written;
    if (value->known() && value->known()->starts_with('/')) uses.push_back({*value->known(), value->span(), role});
  }
}

}  // namespace

std::vector<PathUse> path_uses(const Job& job) {
  std::vector<PathUse> uses;
  if (!job.cluster) return uses;
  add_directives(job.request(), uses);
  std::string folder;  // empty for the one in which the job starts
  for (const Command& command : job.body.commands) {
    const std::string_view name = command.name();
    if (is_listed(name, "cd pushd popd")) {
      const Word& target = command.words.back();
      const bool named = command.words.size() > 1 && target.text != "-";
      const std::string path = named ? resolved(target.symbolic(), folder) : "${?}";
      uses.push_back({path, target.span, Role::working_folder, &command});
      if (!command.in_substitution && !command.in_trap) folder = path;
      continue;
    }
    // The words of these are text, or paths on another machine.
    if (!is_listed(name, "echo printf ssh sbatch bsub module trap")) add_operands(command, folder, uses);
    for (const Redirect& redirect : command.redirects) {
      const bool copies_descriptor = redirect.operation.ends_with('&') && all_digits(redirect.target.text);
      if (copies_descriptor || redirect.operation == "<<<" || redirect.target.text.starts_with("/dev/")) continue;
      const Role role = redirect.writes() ? Role::written : Role::named;
      uses.push_back({resolved(redirect.target.symbolic(), folder), redirect.target.span, role, &command});
    }
  }
  return uses;
}

bool is_within(std::string_view path, std::string_view place) {
  const auto parts = split_words(path, "/");
  const auto wanted = split_words(place, "/");
  const auto same = [](std::string_view a, std::string_view b) { return canonical(a) == canonical(b); };
  return path.starts_with('/') == place.starts_with('/') && parts.size() >= wanted.size() && !contains(parts, "..") &&
         std::equal(wanted.begin(), wanted.end(), parts.begin(), same);
}

bool is_within(std::string_view path, const Storage& storage) {
  return std::ranges::any_of(storage.paths, [&](const std::string& place) { return is_within(path, place); });
}

bool may_be_anywhere(std::string_view path) { return path.starts_with('$') && !path.starts_with("${HOME}"); }

bool is_transfer(const Command& command) {
  return is_listed(command.name(), "cp mv rsync scp tar zip unzip rclone sgather sbcast aws gsutil globus");
}

bool is_tested(const std::vector<PathUse>& uses, const Storage& storage) {
  return std::ranges::any_of(uses, [&](const PathUse& use) {
    return use.command && (use.command->in_condition || is_listed(use.command->name(), "[ [[ test")) &&
           is_within(use.path, storage);
  });
}

std::string lasting_places(const Cluster& cluster) {
  std::vector<std::string> places;
  for (const Storage& storage : cluster.storage) {
    const bool lasts = storage.cleanup != Storage::Cleanup::job_end && !storage.node_local && !storage.read_only;
    if (lasts && storage.mounted == Storage::Mounted::everywhere && storage.only_with_feature.empty()) {
      places.push_back(storage.paths.front());
    }
  }
  return places.empty() ? "shared storage" : list_in_words(places, "or");
}

}  // namespace sbatchlint::rules::storage
