#include "linter/cluster/profile/fields.h"
#include "linter/cluster/profile/sections.h"

namespace sbatchlint::cluster::profile {
namespace {

void read_subclusters(TomlReader& top, Cluster& cluster) {
  named_tables(top, "subcluster", [&](const std::string& name, TomlReader& table) {
    const auto max_array_size = table.count("max_array_size");
    const Subcluster subcluster{
        .name = name,
        .is_default = table.flag("default").value_or(false),
        .partitions_complete = table.flag("partitions_complete").value_or(cluster.partitions_complete),
        .max_array_size = max_array_size ? max_array_size : cluster.max_array_size,
        .reported = read_reported(table)};
    for (const Subcluster& other : cluster.subclusters) {
      if (subcluster.is_default && other.is_default)
        table.fail("default", strf("{} is already the default", other.name));
    }
    cluster.subclusters.push_back(subcluster);
  });
}

Partition partition_called(const std::string& heading, TomlReader& table, const Cluster& cluster) {
  const std::size_t slash = heading.find('/');
  if (slash == std::string::npos) {
    if (!cluster.subclusters.empty()) {
      table.fail({}, strf("say which sub-cluster holds this partition: [partition.\"SUBCLUSTER/{}\"]", heading));
    }
    return {.name = heading};
  }
  Partition partition{.name = heading.substr(slash + 1), .subcluster = heading.substr(0, slash)};
  resolve(table, {}, "subcluster", partition.subcluster, names_of(cluster.subclusters));
  return partition;
}

void read_partition_facts(TomlReader& table, const ResourceSettings& inherited, Partition& partition) {
  partition.is_default = table.flag("default").value_or(false);
  partition.purpose = table.text("purpose").value_or("");
  partition.max_time = read_time(table, "max_time");
  partition.default_time = read_time(table, "default_time");
  partition.min_nodes = table.count("min_nodes");
  partition.max_nodes = table.count("max_nodes");
  partition.min_billed_nodes = read_positive(table, "min_billed_nodes");
  partition.max_cpus_per_node = table.count("max_cpus_per_node");
  partition.preemptible = table.flag("preemptible").value_or(false);
  partition.settings = read_settings(table, inherited);
  partition.reported = read_reported(table);
  table.tables("rates", [&](TomlReader& rates) {
    partition.rates = {read_rate(rates, "cpu"), read_rate(rates, "gpu"), read_rate(rates, "memory_gb")};
  });
  if (partition.max_nodes && partition.min_nodes > partition.max_nodes) {
    table.fail("min_nodes", "min_nodes is above max_nodes");
  }
}

// In the order of the file, so that a partition can refer to a later one.
std::vector<std::string> partition_headings(TomlReader& top) {
  std::vector<std::string> headings;
  if (const TomlValue* group = top.any("partition")) {
    for (const TomlValue& table : group->children) headings.emplace_back(table.key);
  }
  return headings;
}

}  // namespace

void read_partitions(TomlReader& top, Cluster& cluster) {
  const auto headings = partition_headings(top);
  const ResourceSettings settings = read_settings(top, {});
  cluster.partitions_complete = top.flag("partitions_complete").value_or(!headings.empty());
  cluster.unknown_partition_uses_default = top.flag("unknown_partition_uses_default").value_or(false);
  read_subclusters(top, cluster);

  named_tables(top, "partition", [&](const std::string& heading, TomlReader& table) {
    Partition partition = partition_called(heading, table, cluster);
    read_partition_facts(table, settings, partition);
    if (const auto twin = table.text("without_gpus")) {
      partition.without_gpus = resolve(table, "without_gpus", "partition", *twin, headings);
    }
    for (const Partition& other : cluster.partitions) {
      if (partition.is_default && other.is_default && other.subcluster == partition.subcluster) {
        table.fail("default", strf("{} is already the default", other.name));
      }
    }
    cluster.partitions.push_back(std::move(partition));
  });
}

}  // namespace sbatchlint::cluster::profile
