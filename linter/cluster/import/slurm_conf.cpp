#include "linter/cluster/import/slurm_conf.h"

#include <algorithm>
#include <array>

#include "linter/base/format.h"
#include "linter/base/text.h"

namespace sbatchlint::cluster::importing {
namespace {

using KeyPair = std::pair<std::string_view, std::string_view>;

constexpr std::array<KeyPair, 2> key_synonyms{{{"procs", "cpus"}, {"feature", "features"}}};
constexpr std::size_t most_keys = 200;

struct ConfLine {
  std::string first_key;
  Record record;
};

std::string_view take_conf_value(std::string_view& rest) {
  const std::size_t close = rest.starts_with('"') ? rest.find('"', 1) : std::string_view::npos;
  const bool quoted = close != std::string_view::npos;
  const std::size_t end = quoted ? close + 1 : std::min(rest.find_first_of(" \t"), rest.size());
  const std::string_view value = quoted ? rest.substr(1, close - 1) : rest.substr(0, end);
  rest = trim(rest.substr(end));
  return value;
}

Result<ConfLine> parse_conf_line(std::string_view line) {
  ConfLine parsed;
  for (std::string_view rest = trim(line); !rest.empty();) {
    const std::size_t equals = rest.find('=');
    std::string key = to_lower(trim(rest.substr(0, equals)));
    if (equals == std::string_view::npos || key.empty() || !std::ranges::all_of(key, is_name_character)) {
      const std::string_view word = rest.substr(0, std::min(rest.find_first_of(" \t"), std::size_t{40}));
      return Error{parsed.record.empty()
                       ? strf("\"{}\" starts neither a line of slurm.conf nor the output of `scontrol show` or of "
                              "`sinfo` with its header",
                              word)
                       : strf("\"{}\" is not of the form Key=value", word)};
    }
    for (const auto& [synonym, usual] : key_synonyms) {
      if (key == synonym) key = usual;
    }
    if (parsed.record.empty()) parsed.first_key = key;
    rest = trim(rest.substr(equals + 1));
    parsed.record[key] = take_conf_value(rest);
  }
  return parsed;
}

std::string value_in(const Record& record, std::string_view key) {
  const auto found = record.find(key);
  return found == record.end() ? "" : found->second;
}

// The items of a node list, split at the commas outside brackets.
std::vector<std::string> node_list_items(std::string_view list) {
  std::vector<std::string> items(1);
  bool inside = false;
  for (const char c : list) {
    inside = c == '[' || (inside && c != ']');
    if (!inside && (c == ',' || is_space(c))) {
      items.emplace_back();
    } else {
      items.back() += c;
    }
  }
  return items;
}

}  // namespace

std::string take_conf_line(Lines& lines) {
  std::string joined;
  for (bool continued = true; continued && !lines.done();) {
    continued = false;
    const std::string_view line = lines.take();
    for (std::size_t at = 0; at < line.size() && line[at] != '#' && !continued; ++at) {
      if (line[at] == '\\') {
        const std::size_t next = line.find_first_not_of(" \t\r", ++at);
        continued = next == std::string_view::npos || (line[next] == '#' && next > at);
      }
      if (!continued) joined += line[at];
    }
  }
  return joined;
}

std::optional<std::string> included_path(std::string_view line) {
  const auto words = split_words(line);
  if (words.size() != 2 || !equal_ignoring_case(words[0], "include")) return std::nullopt;
  std::string_view path = words[1];
  return std::string(take_conf_value(path));
}

Failure SlurmConf::add_line(std::string_view line, const std::string& place) {
  auto parsed = parse_conf_line(line);
  if (!parsed) return parsed.error();
  auto& [kind, record] = *parsed;
  if (kind == "nodeset") {
    node_sets_[record[kind]] = record;
    return std::nullopt;
  }
  if (kind == "name" || (kind == "nodename" && (record.contains("name") || record.contains("autodetect")))) {
    return Error{"this looks like gres.conf, which is not needed: give slurm.conf"};
  }
  if (kind != "nodename" && kind != "partitionname") {
    // Keys that a site keeps in the main file, not in a list of nodes.
    for (const char* key : {"slurmctldhost", "controlmachine", "clustername", "selecttype"}) {
      if (record.contains(key)) inventory_.whole_slurm_conf = true;
    }
    return read_cluster(record, inventory_.cluster[Source::slurm_conf]);
  }
  if (record[kind].empty()) return Error{"the name after the equals sign is missing"};
  Record& defaults = kind == "nodename" ? node_defaults_ : partition_defaults_;
  Record whole = record;
  whole.insert(defaults.begin(), defaults.end());
  if (whole.size() > most_keys) return Error{"this line has more keys than Slurm knows"};
  if (equal_ignoring_case(record[kind], "default")) {
    defaults = std::move(whole);
    NodeFacts node;
    PartitionFacts partition;
    return kind == "nodename" ? read_node(defaults, false, node) : read_partition(defaults, partition);
  }
  (kind == "nodename" ? nodes_ : partitions_).push_back({std::move(whole), place});
  return std::nullopt;
}

Failure SlurmConf::finish() {
  for (const Entry& entry : nodes_) {
    if (const auto failure = define_nodes(entry)) return Error{failure->in_file(entry.place)};
  }
  for (const Entry& entry : partitions_) {
    if (const auto failure = define_partition(entry)) return Error{failure->in_file(entry.place)};
  }
  return std::nullopt;
}

Failure SlurmConf::define_nodes(const Entry& entry) {
  NodeFacts facts;
  if (auto failure = read_node(entry.record, inventory_.whole_slurm_conf, facts)) return failure;
  const auto nodes = inventory_.nodes_in(value_in(entry.record, "nodename"));
  if (!nodes) return nodes.error();
  for (ImportedNode* node : *nodes) {
    NodeFacts& known = node->facts[Source::slurm_conf];
    if (node->defined && known != facts)
      return Error{"an earlier NodeName line describes one of these nodes otherwise"};
    known = facts;
    node->defined = true;
  }
  return std::nullopt;
}

Failure SlurmConf::define_partition(const Entry& entry) {
  const std::size_t index = inventory_.partition_index(value_in(entry.record, "partitionname"));
  ImportedPartition& partition = inventory_.partitions[index];
  if (partition.defined) return std::nullopt;  // Slurm ignores the repeat
  partition.defined = true;
  const auto nodes = members_of(value_in(entry.record, "nodes"));
  if (!nodes) return nodes.error();
  for (ImportedNode* node : *nodes) node->partitions.insert(index);
  return read_partition(entry.record, partition.facts[Source::slurm_conf]);
}

Result<std::vector<ImportedNode*>> SlurmConf::members_of(std::string_view list) {
  std::string hosts;
  std::vector<std::string> features;
  bool all = false;
  for (const std::string& item : node_list_items(list)) {
    const auto set = node_sets_.find(item);
    const std::string names = set == node_sets_.end() ? item : value_in(set->second, "nodes");
    if (set != node_sets_.end()) add_unique(features, value_in(set->second, "features"));
    all = all || equal_ignoring_case(names, "all");
    if (!equal_ignoring_case(names, "all")) hosts += names + ",";
  }
  auto members = inventory_.nodes_in(hosts);
  if (!members || (!all && features.empty())) return members;
  for (auto& [name, node] : inventory_.nodes) {
    const auto& own = node.facts[Source::slurm_conf].features;
    if (all || (own && std::ranges::find_first_of(*own, features) != own->end())) members->push_back(&node);
  }
  return members;
}

}  // namespace sbatchlint::cluster::importing
