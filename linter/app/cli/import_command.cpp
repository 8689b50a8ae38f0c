#include <glob.h>

#include <filesystem>

#include "linter/app/cli/clusters.h"
#include "linter/app/cli/commands.h"
#include "linter/app/cli/console.h"
#include "linter/app/cli/files.h"
#include "linter/app/cli/run_program.h"
#include "linter/base/format.h"
#include "linter/base/text.h"
#include "linter/cluster/bounds.h"
#include "linter/cluster/import/import_profile.h"

namespace sbatchlint::cli {
namespace {

using ImportFiles = std::vector<cluster::ImportFile>;

Result<ImportFiles> read_import_files(const std::vector<std::string>& paths) {
  ImportFiles files;
  std::size_t bytes = 0;
  for (const std::string& path : paths) {
    if (bytes > cluster::largest_import) break;  // the importer will refuse these already
    auto text = read_file(path);
    if (!text) return Error{strf("{}: {}", path, text.error().message)};
    bytes += text->size();
    files.push_back({path == "-" ? "<stdin>" : path, std::move(*text)});
  }
  return files;
}

std::vector<std::string> paths_matching(const std::string& pattern) {
  glob_t found{};
  std::vector<std::string> paths;
  if (glob(pattern.c_str(), 0, nullptr, &found) == 0) paths.assign(found.gl_pathv, found.gl_pathv + found.gl_pathc);
  globfree(&found);
  return paths;
}

// A relative path starts from the folder of the file that includes it, or else from that of the main file.
Result<ImportFiles> read_included(const std::string& path, const std::string& from, const std::string& main_file) {
  const auto beside = [&](const std::string& file) {
    return (std::filesystem::path(file).parent_path() / (path == "-" ? "./-" : path)).string();
  };
  for (const std::string& candidate : {beside(from), beside(main_file)}) {
    std::error_code ignored;
    if (std::filesystem::exists(candidate, ignored)) return read_import_files({candidate});
    if (const auto paths = paths_matching(candidate); !paths.empty()) return read_import_files(paths);
  }
  return Error{strf("there is no file {}", beside(from))};
}

Result<ImportFiles> ask_scontrol() {
  ImportFiles files;
  for (const char* topic : {"config", "partitions", "nodes"}) {
    auto text = run_program({"scontrol", "--all", "show", topic});
    if (!text) return Error{text.error().message + "; run this on a login node, or name slurm.conf or saved output"};
    files.push_back({strf("scontrol show {}", topic), std::move(*text)});
  }
  return files;
}

}  // namespace

int import_cluster(const ImportArguments& arguments) {
  const auto release = parse_release(arguments.slurm_version);
  if (!release && !arguments.slurm_version.empty()) {
    return trouble(strf("--slurm-version must be a version such as 23.02, not \"{}\"", arguments.slurm_version));
  }
  const auto files = arguments.paths.empty() ? ask_scontrol() : read_import_files(arguments.paths);
  if (!files) return trouble(files.error().message);
  const auto read_include = [&](const std::string& path, const std::string& from) {
    return read_included(path, from, files->front().name);
  };
  const auto profile = cluster::import_profile(*files, {arguments.name, release, read_include}, library().catalogue());
  if (!profile) return trouble(profile.error().message);
  print(*profile);
  return exit_clean;
}

}  // namespace sbatchlint::cli
