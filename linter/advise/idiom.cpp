#include "linter/advise/idiom.h"

#include <algorithm>

#include "linter/base/format.h"
#include "linter/base/text.h"
#include "linter/model/spelling.h"

namespace sbatchlint::advise {
namespace {

using Options = std::vector<std::string>;

std::string_view option_name(std::string_view option) { return option.substr(0, option.find_first_of("= ")); }

bool gives(const Options& options, std::initializer_list<std::string_view> names) {
  return std::ranges::any_of(options, [&](const std::string& option) { return is_one_of(option_name(option), names); });
}

void slurm_selectors(const Allocation& plan, const Cluster&, Options& options) {
  if (plan.partition && !plan.partition->subcluster.empty() && !gives(options, {"--clusters", "-M"})) {
    options.insert(options.begin(), "--clusters=" + plan.partition->subcluster);
  }
  if (!plan.feature.empty()) options.push_back("--constraint=" + plan.feature);
  if (!plan.excluded_nodes.empty()) options.push_back("--exclude=" + plan.excluded_nodes);
}

void slurm_sizes(const Allocation& plan, const Cluster& cluster, Options& options) {
  const auto add = [&](std::initializer_list<std::string_view> spellings, const std::string& value) {
    if (!gives(options, spellings)) options.push_back(strf("{}={}", *spellings.begin(), value));
  };
  if (plan.nodes > 1) {
    add({"--nodes", "-N"}, strf("{}", plan.nodes));
    add({"--ntasks-per-node", "--ntasks", "-n"}, "1");
  }
  add({"--cpus-per-task", "-c", "--cpus-per-gpu"}, strf("{}", plan.cpus_per_node));
  add({"--mem", "--mem-per-cpu", "--mem-per-gpu"}, size_as_option(plan.memory_per_node));
  if (plan.qos && !cluster.qos_follows_time) add({"--qos", "-q"}, plan.qos->name);
  if (plan.time) add({"--time", "-t"}, time_as_option(*plan.time));
}

void lsf_selectors(const Allocation& plan, const Cluster&, Options& options) {
  if (!plan.feature.empty()) options.push_back("-R " + plan.feature);
}

void lsf_sizes(const Allocation& plan, const Cluster& cluster, Options& options) {
  options.push_back(strf("-n {}", plan.nodes * plan.cpus_per_node));
  options.push_back(plan.nodes > 1 ? strf("-R \"span[ptile={}]\"", plan.cpus_per_node) : "-R \"span[hosts=1]\"");
  const MiB memory = plan.memory_per_node / (cluster.lsf.memory_per_slot.value_or(false) ? plan.cpus_per_node : 1);
  const Count unit = cluster.lsf.memory_unit_kib.value_or(0);
  const bool in_site_unit = unit > 0 && memory * 1024 >= unit;
  options.push_back(
      strf("-R \"rusage[mem={}{}]\"", in_site_unit ? memory * 1024 / unit : memory, in_site_unit ? "" : "MB"));
  if (plan.time) options.push_back("-W " + time_as_option(*plan.time, Scheduler::lsf));
}

struct Idiom {
  std::string_view marker;
  char joiner;  // between an option and its value
  std::string_view partition;
  std::string_view partition_in_short;
  std::string_view usual_request;
  void (*add_selectors)(const Allocation&, const Cluster&, Options&);
  void (*add_sizes)(const Allocation&, const Cluster&, Options&);

  bool is_partition(std::string_view option) const {
    return is_one_of(option_name(option), {partition, partition_in_short});
  }
};

const Idiom& idiom_of(const Cluster& cluster) {
  static constexpr Idiom slurm{"#SBATCH",       '=',        "--partition", "-p", "--gres=gpu:{type}:{count}",
                               slurm_selectors, slurm_sizes};
  static constexpr Idiom lsf{"#BSUB", ' ', "-q", "-q", "-gpu num={count}", lsf_selectors, lsf_sizes};
  return cluster.scheduler == Scheduler::lsf ? lsf : slurm;
}

void fill(std::string& text, std::string_view blank, const std::string& value) {
  for (auto at = text.find(blank); at != std::string::npos; at = text.find(blank, at + value.size())) {
    text.replace(at, blank.size(), value);
  }
}

std::string filled_in(std::string option, const Allocation& plan) {
  if (plan.type.empty()) fill(option, "{type}:", "");
  fill(option, "{type}", plan.type.empty() ? plan.card->name : plan.type);
  const bool counts_whole_job = is_one_of(option_name(option), {"--gpus", "-G"});
  fill(option, "{count}", strf("{}", counts_whole_job ? plan.gpus() : plan.gpus_per_node));
  fill(option, "{partition}", plan.partition ? plan.partition->name : "");
  return option;
}

Options selection_of(const Allocation& plan, const Cluster& cluster, const Idiom& idiom) {
  Options patterns = plan.group->advice.request;
  if (std::ranges::none_of(patterns, [](const std::string& pattern) { return has(pattern, "{count}"); })) {
    patterns.emplace_back(idiom.usual_request);
  }
  if (plan.partition) {
    const std::string partition = strf("{}{}{{partition}}", idiom.partition, idiom.joiner);
    const auto given = std::ranges::find_if(patterns, [&](const std::string& one) { return idiom.is_partition(one); });
    if (given != patterns.end()) {
      *given = partition;
    } else if (!plan.partition->is_default || plan.group->advice.request.empty()) {
      patterns.insert(patterns.begin(), partition);
    }
  }
  Options options;
  for (const std::string& pattern : patterns) options.push_back(filled_in(pattern, plan));
  idiom.add_selectors(plan, cluster, options);
  return options;
}

}  // namespace

Wording wording_of(const Allocation& plan, const Cluster& cluster) {
  const Idiom& idiom = idiom_of(cluster);
  Wording wording{.selection = selection_of(plan, cluster, idiom)};
  Options options = wording.selection;
  idiom.add_sizes(plan, cluster, options);
  for (const RequiredOption* required : options_required(cluster, plan.partition)) {
    const auto meets = [&](const std::string& option) { return contains(required->options, option_name(option)); };
    if (std::ranges::any_of(options, meets)) continue;
    const std::string value = required->example.empty() ? required->starts_with + "mine" : required->example;
    options.push_back(strf("{}{}{}", required->options.front(), idiom.joiner, value));
    wording.to_fill_in.push_back(required->options.front());
  }
  for (const std::string& option : options) wording.directives.push_back(strf("{} {}", idiom.marker, option));
  return wording;
}

bool site_names_partition(const Allocation& plan, const Cluster& cluster) {
  return plan.partition && std::ranges::any_of(plan.group->advice.request, [&](const std::string& option) {
           const std::string_view value = std::string_view(option).substr(option.find_first_of("= ") + 1);
           return idiom_of(cluster).is_partition(option) && value == plan.partition->name;
         });
}

}  // namespace sbatchlint::advise
