#include "linter/cluster/import/import_profile.h"

#include <algorithm>

#include "linter/base/format.h"
#include "linter/base/text.h"
#include "linter/cluster/import/scontrol.h"
#include "linter/cluster/import/sinfo.h"
#include "linter/cluster/import/slurm_conf.h"
#include "linter/cluster/import/write_profile.h"
#include "linter/cluster/read_profile.h"

namespace sbatchlint::cluster {
namespace importing {
namespace {

constexpr std::size_t deepest_include = 16;
constexpr int most_included_files = 2000;
constexpr Count default_max_array_size = 1001;

// `sinfo -p gpu` or `scontrol show partition gpu`.
bool chooses_partitions(std::string_view command) {
  const auto words = split_words(command);
  for (std::size_t index = 1; index < words.size(); ++index) {
    if (words[index].starts_with("-p") || words[index].starts_with("--partition")) return true;
    if (words[index - 1].starts_with("part") && is_name_character(words[index].front())) return true;
  }
  return false;
}

// Tells the kinds of input apart, and hands each to its reader.
class InputReader {
 public:
  InputReader(Inventory& inventory, const IncludeReader& read_include)
      : inventory_(inventory), conf_(inventory), read_include_(read_include) {}

  Failure read(const ImportFile& file) {
    if (has(file.text, std::string_view("\0", 1))) {
      return Error{file.name + ": this is not plain text; if it is UTF-16, save it as UTF-8"};
    }
    if (has(trim(file.text), "\r") && !has(file.text, "\n")) {
      return Error{file.name + ": its lines end in a lone carriage return; save it with Unix line ends"};
    }
    open_files_.push_back(file.name);
    for (Lines lines(file.text); !lines.done();) {
      lines.mark();
      const auto included = read_next(lines, file.name);
      if (!included) return Error{Error{included.error().message, lines.marked()}.in_file(file.name)};
      for (const ImportFile& inner : *included) {
        if (auto failure = read(inner)) return failure;
      }
    }
    open_files_.pop_back();
    return std::nullopt;
  }

  Failure finish() { return conf_.finish(); }

 private:
  using Files = std::vector<ImportFile>;

  // Returns the files that the lines include.
  Result<Files> read_next(Lines& lines, const std::string& file) {
    Failure failure;
    if (const auto command = typed_command(lines.peek())) {
      if (chooses_partitions(*command)) inventory_.some_partitions_only = true;
      lines.take();
    } else if (is_sinfo_preamble(lines.peek())) {
      failure = note_sinfo_cluster(lines.take());
    } else if (is_sinfo_header(lines.peek())) {
      failure = read_sinfo(lines, inventory_);
    } else if (scontrol_record_length(lines) > 0) {
      failure = read_scontrol_record(lines, inventory_);
    } else if (starts_scontrol_config(lines.peek()) || is_scontrol_setting(lines.peek())) {
      failure = read_scontrol_config(lines, inventory_);
    } else {
      const std::string line = take_conf_line(lines);
      if (const auto path = included_path(line)) return included_files(*path, file);
      if (!trim(line).empty()) failure = conf_.add_line(line, strf("{}:{}", file, lines.marked()));
    }
    return failure ? Result<Files>(*failure) : Files{};
  }

  Failure note_sinfo_cluster(std::string_view line) {
    const auto words = split_words(line);
    if (words.size() != 2) return std::nullopt;
    std::optional<std::string>& name = inventory_.cluster[Source::sinfo].name;
    if (name && name != words[1]) return Error{"a second cluster starts here: import one at a time"};
    name = words[1];
    return std::nullopt;
  }

  Result<Files> included_files(std::string path, const std::string& from) {
    const auto name = inventory_.cluster.merged().name;
    for (std::size_t at = path.find("%c"); at != std::string::npos; at = path.find("%c", at + name->size())) {
      if (!name) return Error{strf("the %c in {} needs a ClusterName line before it", path)};
      path.replace(at, 2, to_lower(*name));
    }
    if (open_files_.size() > deepest_include) return Error{strf("includes nest more than {} deep", deepest_include)};
    if (!read_include_) return Error{strf("cannot include {}: there are no files to read here", path)};
    auto files = read_include_(path, from);
    if (!files) return Error{strf("cannot include {}: {}", path, files.error().message)};
    for (const ImportFile& file : *files) {
      if (contains(open_files_, file.name)) return Error{strf("{} includes itself", file.name)};
      if (++files_included_ > most_included_files) {
        return Error{strf("more than {} files are included", most_included_files)};
      }
    }
    return files;
  }

  Inventory& inventory_;
  SlurmConf conf_;
  const IncludeReader& read_include_;
  std::vector<std::string> open_files_;
  int files_included_ = 0;
};

ClusterFacts cluster_facts(const Inventory& inventory, const ImportOptions& options) {
  ClusterFacts cluster{.release = options.slurm_release};
  if (!options.name.empty()) cluster.name = options.name;
  cluster.fill_from(inventory.cluster.merged());
  cluster.fill_from({.release = inventory.node_release});
  if (inventory.whole_slurm_conf) {
    // The default of SelectTypeParameters depends on the release, so memory is not taken to be shared out.
    ClusterFacts defaults{.limit_enforcement = "no", .max_array_size = default_max_array_size};
    if (cluster.select_parameters) {
      defaults.settings.default_memory_per_node = 0;
    } else {
      defaults.select_parameters = "";
    }
    cluster.fill_from(defaults);
  }
  return cluster;
}

}  // namespace
}  // namespace importing

Result<std::string> import_profile(const std::vector<ImportFile>& files, const ImportOptions& options,
                                   const Catalogue& catalogue) {
  importing::Inventory inventory;
  importing::InputReader reader(inventory, options.read_include);
  std::vector<std::string> names;
  for (const ImportFile& file : files) {
    if (const auto failure = reader.read(file)) return *failure;
    names.push_back(file.name);
  }
  if (const auto failure = reader.finish()) return *failure;
  if (inventory.nodes.empty() && inventory.partitions.empty() && inventory.unnamed_nodes.empty()) {
    return Error{
        strf("{}: found no node and no partition; give slurm.conf, or the output of `scontrol show nodes` "
             "and `scontrol show partitions`",
             join(names, ", "))};
  }
  std::string profile = importing::write_profile(importing::cluster_facts(inventory, options), inventory, catalogue);
  if (const auto read_back = read_profile(profile, catalogue); !read_back) {
    return Error{strf("{}: this does not make a valid profile: {}", join(names, ", "), read_back.error()[0].message)};
  }
  return profile;
}

}  // namespace sbatchlint::cluster
