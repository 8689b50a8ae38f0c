#include <array>

#include "linter/cluster/profile/fields.h"
#include "linter/cluster/profile/sections.h"
#include "linter/slurm/options.h"

namespace sbatchlint::cluster::profile {
namespace {

PartitionScope read_scope(TomlReader& table, const Cluster& cluster) {
  const TomlValue* list = table.any("partitions");
  if (list && list->kind == TomlValue::Kind::array && list->children.empty()) {
    table.fail("partitions", "partitions is empty; leave it out to mean every partition");
  }
  return read_partition_list(table, cluster);
}

std::vector<std::string> required_texts(TomlReader& table, std::string_view key) {
  auto texts = table.texts(key);
  if (texts.empty()) table.fail(key, strf("the key \"{}\" is missing", key));
  return texts;
}

Qos read_qos(const std::string& name, TomlReader& table, const Cluster& cluster) {
  return {.name = name,
          .is_default = table.flag("default").value_or(false),
          .partitions = read_scope(table, cluster),
          .max_time = read_time(table, "max_time"),
          .refuses = table.flag("refuses"),
          .reported = read_reported(table)};
}

Limits read_limits(TomlReader& table, const Cluster& cluster) {
  using enum Limits::Per;
  Limits limits{
      .per = read_choice<Limits::Per>(table, "per", {{"job", job}, {"user", user}, {"account", account}}).value_or(job),
      .partitions = read_scope(table, cluster),
      .qos = table.texts("qos"),
      .gpus = table.count("gpus"),
      .cpus = table.count("cpus"),
      .nodes = table.count("nodes"),
      .memory = table.size("memory"),
      .submitted_jobs = table.count("submitted_jobs"),
      .min_gpus_per_node = table.count("min_gpus_per_node"),
      .refuses = table.flag("refuses"),
      .reported = read_reported(table)};
  for (const std::string& name : limits.qos) resolve(table, "qos", "qos", name, names_of(cluster.qos));
  if (limits.submitted_jobs && limits.per == job) {
    table.fail("submitted_jobs", R"(submitted_jobs needs per = "user" or per = "account")");
  }
  return limits;
}

void check_sbatch_option(TomlReader& table, const std::string& option, const Cluster& cluster) {
  std::vector<std::string> names;
  for (const slurm::Option& known : slurm::sbatch_options()) names.emplace_back(known.name);
  for (const std::string& added : cluster.plugin_options) names.push_back("--" + added.substr(0, added.find('=')));
  if (contains(names, option)) return;
  table.fail("option",
             strf("{} is neither an option of sbatch nor in plugin_options{}", option, did_you_mean(option, names)));
}

RequiredOption read_required(TomlReader& table, const Cluster& cluster) {
  RequiredOption required{.options = required_texts(table, "option"),
                          .starts_with = table.text("starts_with").value_or(""),
                          .gpu_jobs_only = table.flag("gpu_jobs_only").value_or(false),
                          .partitions = read_scope(table, cluster),
                          .refuses = table.flag("refuses").value_or(true),
                          .example = table.text("example").value_or(""),
                          .help = table.text("help").value_or(""),
                          .reported = read_reported(table)};
  const bool is_lsf = cluster.scheduler == Scheduler::lsf;
  for (const std::string& option : required.options) {
    if (option.starts_with(is_lsf ? "-" : "--") && option.find_first_of("= ") == std::string::npos) {
      if (!is_lsf) check_sbatch_option(table, option, cluster);
      continue;
    }
    table.fail("option", strf("option must be a full name with no value, such as \"{}\"", is_lsf ? "-P" : "--account"));
  }
  return required;
}

Storage read_storage(TomlReader& table) {
  using enum Storage::Cleanup;
  using enum Storage::Mounted;
  const auto cleanup = read_choice<Storage::Cleanup>(
      table, "cleanup", {{"never", never}, {"job-end", job_end}, {"when-old", when_old}, {"by-job", by_job}});
  const auto mounted = read_choice<Storage::Mounted>(
      table, "mounted", {{"everywhere", everywhere}, {"cpu-nodes", cpu_nodes}, {"gpu-nodes", gpu_nodes}});
  return {.paths = required_texts(table, "path"),
          .purpose = table.text("purpose").value_or(""),
          .cleanup = cleanup.value_or(unknown),
          .kept_days = read_positive(table, "kept_days"),
          .for_job_io = table.flag("job_io").value_or(false),
          .node_local = table.flag("node_local").value_or(false),
          .read_only = table.flag("read_only").value_or(false),
          .mounted = mounted.value_or(everywhere),
          .only_with_feature = table.text("only_with_feature").value_or(""),
          .reported = read_reported(table)};
}

void read_retired(TomlReader& table, std::vector<RetiredName>& retired) {
  using enum RetiredName::Kind;
  constexpr std::array<std::pair<std::string_view, RetiredName::Kind>, 5> kinds{
      {{"gpu", gpu_type}, {"partition", partition}, {"feature", feature}, {"module", module}, {"path", path}}};
  const std::string replacement = table.text("use").value_or("");
  for (const auto& [key, kind] : kinds) {
    for (const std::string& name : table.texts(key)) retired.push_back({kind, name, replacement});
  }
}

}  // namespace

void read_policy(TomlReader& top, Cluster& cluster) {
  cluster.qos_complete = top.flag("qos_complete").value_or(false);
  cluster.qos_follows_time = top.flag("qos_follows_time").value_or(false);
  named_tables(top, "qos", [&](const std::string& name, TomlReader& table) {
    cluster.qos.push_back(read_qos(name, table, cluster));
  });
  top.tables("limits", [&](TomlReader& table) { cluster.limits.push_back(read_limits(table, cluster)); });
  top.tables("required", [&](TomlReader& table) { cluster.required_options.push_back(read_required(table, cluster)); });
  top.tables("storage", [&](TomlReader& table) { cluster.storage.push_back(read_storage(table)); });
  top.tables("retired", [&](TomlReader& table) { read_retired(table, cluster.retired_names); });
  top.tables("billing", [&](TomlReader& table) {
    cluster.billing = {table.required_text("unit"),
                       read_choice<bool>(table, "charge", {{"sum", false}, {"largest", true}}).value_or(false)};
  });
}

}  // namespace sbatchlint::cluster::profile
