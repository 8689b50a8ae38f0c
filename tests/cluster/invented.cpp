#include "tests/cluster/invented.h"

#include <algorithm>

#include "linter/base/format.h"
#include "linter/base/text.h"

// The order in which arguments are evaluated differs between compilers, so no call here has two that throw the dice.
namespace sbatchlint::test::invented {
namespace {

const std::vector<std::string> partition_names{"main", "short", "wide"};
const std::vector<std::string> feature_names{"amd", "intel", "ib"};

Count near(Dice& dice, Count limit) {
  return std::max(dice.one_of({1, 1, limit / 8, limit / 4, limit / 4, limit / 2, limit / 2, limit, limit + 1}),
                  Count{1});
}

std::string partition_table(Dice& dice, const std::string& name) {
  std::string table = strf("[partition.{}]\ndefault = {}\n", name, name == partition_names.front());
  table += dice.pick<std::string>({"max_time = '04:00:00'\n", "max_time = '2-00:00:00'\n", "max_time = 'unlimited'\n"});
  table += dice.pick<std::string>({"", "", "", "", "max_nodes = 1\n", "max_nodes = 4\n", "min_nodes = 2\n"});
  table += dice.pick<std::string>({"", "", "max_memory_per_cpu = 6000\n", "max_memory_per_node = '120G'\n"});
  return table;
}

void ask_for_gpus(Dice& dice, const Nodes& group, Count nodes, Options& options) {
  const std::string type = dice.one_in(2) && group.gpus > 0 ? group.gpu_type + ":" : "";
  const Count gpus = near(dice, group.gpus);
  options.push_back(dice.pick<Option>({{"--gres", strf("gpu:{}{}", type, gpus)},
                                       {"--gpus-per-node", strf("{}{}", type, gpus)},
                                       {"--gpus", strf("{}{}", type, gpus * nodes)}}));
}

void choose_nodes(Dice& dice, const Nodes& group, Options& options) {
  const std::string other = dice.pick(feature_names);
  options.push_back(dice.pick<Option>({{"--constraint", group.feature},
                                       {"--constraint", strf("{}|{}", group.feature, other)},
                                       {"--constraint", strf("[{}|{}]", group.feature, other)},
                                       {"--constraint", group.feature + "*1"},
                                       {"--nodelist", group.prefix + "1"},
                                       {"--nodelist", strf("{}[1-{}]", group.prefix, group.count)},
                                       {"--exclude", strf("{}[1-{}]", group.prefix, group.count)}}));
}

}  // namespace

std::string Site::profile() const {
  std::string text = settings;
  for (const Nodes& group : groups) {
    text += strf("[[nodes]]\nnames = '{}[1-{}]'\npartitions = ['{}']\ncpus = {}\nthreads_per_core = {}\nmemory = {}\n",
                 group.prefix, group.count, join(group.partitions, "', '"), group.cpus, group.threads, group.memory);
    text += strf("features = '{}'\n", group.feature);
    if (group.gpus > 0) text += strf("gres = 'gpu:{}:{}'\n", group.gpu_type, group.gpus);
  }
  return text;
}

Nodes nodes(Dice& dice, std::string prefix) {
  Nodes group{.prefix = std::move(prefix),
              .count = dice.one_of({1, 2, 4, 8}),
              .cpus = dice.one_of({16, 24, 64, 128}),
              .threads = dice.one_of({1, 2}),
              .memory = dice.one_of({64, 128, 512}) * gib,
              .gpu_type = dice.pick<std::string>({"a100", "l40s"}),
              .gpus = dice.one_of({0, 2, 4, 8}),
              .feature = dice.pick(feature_names),
              .partitions = {dice.pick(partition_names)}};
  add_unique(group.partitions, dice.pick(partition_names));
  return group;
}

Site site(Dice& dice) {
  Site site{.settings = "format = 1\nname = 'invented'\ngres_names = ['gpu']\ndefault_memory_per_cpu = 2000\n"};
  site.settings += dice.pick<std::string>(
      {"", "slurm_version = '22.05'\n", "slurm_version = '24.05'\n", "slurm_version = '26.05'\n"});
  site.settings += strf("enforce_partition_limits = '{}'\n", dice.pick<std::string>({"all", "any", "no"}));
  // A partition with no nodes would be one whose nodes are unknown.
  for (const std::string& name : partition_names) {
    site.settings += partition_table(dice, name);
    add_unique(site.groups.emplace_back(nodes(dice, name)).partitions, name);
  }
  return site;
}

Options request(Dice& dice, const Site& site) {
  const Nodes group = dice.pick(site.groups);
  std::string partitions = dice.pick(group.partitions);
  if (dice.one_in(6)) partitions += "," + dice.pick(partition_names);
  Options options{{"--partition", partitions}};
  const auto sometimes = [&](std::size_t one_in, const char* name, Count limit, Count unit = 1) {
    const bool taken = dice.one_in(one_in);
    if (taken) options.push_back({name, std::to_string(near(dice, limit) * unit)});
    return taken;
  };
  sometimes(2, "--time", 96, 30);
  const Count nodes = near(dice, group.count);
  if (!dice.one_in(3))
    options.push_back({"--nodes", dice.one_in(5) ? strf("{}-{}", nodes, nodes + 2) : strf("{}", nodes)});
  if (!sometimes(3, "--ntasks", 8, nodes)) sometimes(2, "--ntasks-per-node", 8);
  const bool gpus = dice.one_in(group.gpus > 0 ? 2 : 12);
  if (gpus) ask_for_gpus(dice, group, nodes, options);
  if (!(gpus && sometimes(4, "--cpus-per-gpu", group.cpus / 2))) sometimes(2, "--cpus-per-task", group.cpus / 2);
  if (dice.one_in(12)) {
    options.push_back({"--mem", "0"});
  } else if (!sometimes(3, "--mem", group.memory / gib, gib) && !sometimes(3, "--mem-per-cpu", 16, gib) && gpus) {
    sometimes(2, "--mem-per-gpu", 64, gib);
  }
  if (dice.one_in(3)) choose_nodes(dice, group, options);
  if (dice.one_in(8)) options.push_back({"--exclusive", ""});
  sometimes(10, "--threads-per-core", 1);
  return options;
}

std::string numbered(std::string_view pattern, std::size_t count) {
  const auto parts = split(pattern, '@');
  const std::vector<std::string> texts(parts.begin(), parts.end());
  std::string text;
  for (std::size_t number = 0; number < count; ++number) text += join(texts, std::to_string(number));
  return text;
}

std::string script_of(const Options& options) {
  std::string script = "#!/bin/bash\n";
  for (const auto& [name, value] : options) script += strf("#SBATCH {}{}{}\n", name, value.empty() ? "" : "=", value);
  return script + "srun ./program\n";
}

}  // namespace sbatchlint::test::invented
