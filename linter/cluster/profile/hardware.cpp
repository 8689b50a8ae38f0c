#include <algorithm>
#include <map>
#include <numeric>

#include "linter/base/hostlist.h"
#include "linter/cluster/profile/fields.h"
#include "linter/cluster/profile/sections.h"

namespace sbatchlint::cluster::profile {
namespace {

constexpr std::string_view unknown_mark = "?";

// name[:type][:count]
std::optional<NodeResource> parse_node_resource(std::string_view text) {
  auto fields = split(text, ':');
  if (fields.empty() || contains(fields, "") || fields.front() == unknown_mark) return std::nullopt;
  NodeResource resource{.name = std::string(fields.front()), .type = "", .count = 1};
  if (const auto count = parse_gres_count(fields.back());
      fields.size() > 1 && (count || fields.back() == unknown_mark)) {
    resource.count = count;
    fields.pop_back();
  }
  if (fields.size() > 2 || text.find_first_of(" ()") != std::string_view::npos) return std::nullopt;
  if (fields.size() == 2) resource.type = fields[1];
  if (resource.type == unknown_mark) resource.type.reset();
  return resource;
}

// The items of a list, each of which may itself hold several with commas between them, as in slurm.conf.
std::vector<std::string> read_comma_list(TomlReader& table, std::string_view key) {
  std::vector<std::string> items;
  for (const std::string& text : table.texts(key)) {
    for (const std::string_view item : split_words(text, ",")) items.emplace_back(trim(item));
  }
  return items;
}

class HardwareReader {
 public:
  HardwareReader(const Catalogue& catalogue, Cluster& cluster, std::vector<Error>& errors)
      : catalogue_(catalogue), cluster_(cluster), errors_(errors) {}

  void read(TomlReader& top) {
    named_tables(top, "gpu", [&](const std::string& heading, TomlReader& table) { read_card(heading, table); });
    top.tables("nodes", [&](TomlReader& table) { read_nodes(table); });
    top.tables("gpu_aliases", [&](TomlReader& table) { read_aliases(table); });
    for (std::size_t card = 0; card < headings_.size() && !cluster_.node_groups.empty(); ++card) {
      if (!is_installed(card)) errors_.push_back({unused_card_message(headings_[card]), card_lines_[card]});
      if (!cluster_.gpu_types[card].total) cluster_.gpu_types[card].total = counted_total(card);
    }
  }

 private:
  static std::string unused_card_message(const std::string& heading) {
    return strf("no [[nodes]] table has the GPU \"{}\" as a gres type or as its card", heading);
  }

  std::size_t add_card(const std::string& heading, int line, GpuType card) {
    headings_.push_back(heading);
    card_lines_.push_back(line);
    cluster_.gpu_types.push_back(std::move(card));
    return headings_.size() - 1;
  }

  void read_card(const std::string& heading, TomlReader& table) {
    GpuType card{.name = table.text("name").value_or(heading),
                 .memory = table.size("memory"),
                 .total = read_positive(table, "total"),
                 .reported = read_reported(table)};
    read_models(table, card);
    add_card(heading, table.line(), std::move(card));
  }

  // Of several possible models, only what they share is known. The first stands for variants of one card.
  void read_models(TomlReader& table, GpuType& card) const {
    std::vector<const GpuModel*> models;
    for (const std::string& name : table.texts("model")) {
      models.push_back(catalogue_.gpu_named(name));
      if (!models.back()) return table.fail("model", strf("unknown GPU model \"{}\"{}", name, model_hint(name)));
    }
    if (all_share(models, &GpuModel::label) && all_share(models, &GpuModel::compute_capability)) card.model = models[0];
    if (!card.memory && all_share(models, &GpuModel::memory)) card.memory = models[0]->memory;
  }

  std::string model_hint(const std::string& typed) const {
    std::vector<std::string> names;
    for (const GpuModel* model : catalogue_.gpus_spelt(typed)) names.push_back(toml_quoted(model->name));
    return names.empty() ? did_you_mean(typed, names_of(catalogue_.gpus)) : "; write " + list_in_words(names, "or");
  }

  void read_nodes(TomlReader& table) {
    NodeGroup group{.names = table.text("names").value_or(""),
                    .count = read_positive(table, "count"),
                    .partitions = read_partition_list(table, cluster_),
                    .cpus = read_positive(table, "cpus"),
                    .sockets = read_positive(table, "sockets"),
                    .threads_per_core = read_positive(table, "threads_per_core"),
                    .memory = table.size("memory"),
                    .local_disk = table.size("local_disk"),
                    .features = read_comma_list(table, "features"),
                    .reported = read_reported(table),
                    .advice = read_advice(table, cluster_.advice)};
    if (!table.any("partitions")) {
      group.partitions.resize(cluster_.partitions.size());
      std::iota(group.partitions.begin(), group.partitions.end(), 0);
    }
    if (!group.names.empty()) check_names(table, group);
    read_resources(table, group);
    link_cards(table, group);
    cluster_.node_groups.push_back(std::move(group));
  }

  void check_names(TomlReader& table, NodeGroup& group) {
    const auto hosts = HostList::parse(group.names);
    if (!hosts) return table.fail("names", "names is not a host list: " + hosts.error().message);
    if (group.count && group.count != hosts->count()) {
      table.fail("count", strf("count is {}, but names lists {}", *group.count, count_of(hosts->count(), "node")));
    }
    group.count = hosts->count();
    HostList& seen = hosts_[group.partitions.empty() ? "" : cluster_.partitions[group.partitions.front()].subcluster];
    if (const HostList twice = hosts->intersection(seen); !twice.empty()) {
      table.fail("names", strf("an earlier [[nodes]] table already describes {}", twice.text()));
    }
    seen = seen.united_with(*hosts);
  }

  static void read_resources(TomlReader& table, NodeGroup& group) {
    for (const std::string& item : read_comma_list(table, "gres")) {
      if (auto resource = parse_node_resource(item)) {
        group.resources.push_back(std::move(*resource));
      } else {
        table.fail("gres", strf("\"{}\" must be NAME:COUNT or NAME:TYPE:COUNT, with ? for what is unknown", item));
      }
    }
  }

  void link_cards(TomlReader& table, NodeGroup& group) {
    const auto cards = table.texts("card");
    std::size_t gpu_items = 0;
    for (NodeResource& resource : group.resources) {
      if (resource.name != "gpu") continue;
      if (gpu_items < cards.size()) {
        resource.card = resolve(table, "card", "gpu", cards[gpu_items], headings_);
      } else if (resource.type && !resource.type->empty()) {
        resource.card = card_of_type(*resource.type);
      }
      ++gpu_items;
    }
    if (!cards.empty() && cards.size() != gpu_items) {
      table.fail("card", strf("card needs one name for each gpu item of gres, which has {}", gpu_items));
    }
  }

  // A type with no table of its own is a card about which nothing else is known.
  std::size_t card_of_type(const std::string& type) {
    const auto found = std::find(headings_.begin(), headings_.end(), type);
    return found == headings_.end() ? add_card(type, 0, {.name = type})
                                    : static_cast<std::size_t>(found - headings_.begin());
  }

  void read_aliases(TomlReader& table) {
    for (const std::string& name : table.keys()) {
      GpuAlias alias{.name = name};
      for (const std::string& heading : table.texts(name)) {
        if (const auto card = resolve(table, name, "gpu", heading, headings_)) alias.cards.push_back(*card);
      }
      attach(alias);
      cluster_.gpu_aliases.push_back(std::move(alias));
    }
  }

  void attach(const GpuAlias& alias) {
    for (NodeGroup& group : cluster_.node_groups) {
      for (NodeResource& resource : group.resources) {
        if (resource.card && contains(alias.cards, *resource.card)) resource.aliases.push_back(alias.name);
      }
    }
  }

  bool is_installed(std::size_t card) const {
    for (const NodeGroup& group : cluster_.node_groups) {
      for (const NodeResource& resource : group.resources) {
        if (resource.card == card) return true;
      }
    }
    return false;
  }

  std::optional<Count> counted_total(std::size_t card) const {
    Count total = 0;
    for (const NodeGroup& group : cluster_.node_groups) {
      for (const NodeResource& resource : group.resources) {
        if (resource.name != "gpu" || resource.card.value_or(card) != card) continue;
        if (!resource.card || !resource.count || !group.count) return std::nullopt;
        total = times(total + times(*resource.count, *group.count), 1);
      }
    }
    return total;
  }

  const Catalogue& catalogue_;
  Cluster& cluster_;
  std::vector<Error>& errors_;
  std::vector<std::string> headings_;  // these two run parallel to Cluster::gpu_types
  std::vector<int> card_lines_;
  std::map<std::string, HostList> hosts_;  // by sub-cluster
};

}  // namespace

void read_hardware(TomlReader& top, const Catalogue& catalogue, Cluster& cluster, std::vector<Error>& errors) {
  cluster.advice = read_advice(top, {});
  cluster.gres_names = read_comma_list(top, "gres_names");
  cluster.unlisted_gpu_types = top.texts("unlisted_gpu_types");
  HardwareReader(catalogue, cluster, errors).read(top);
  const bool lists_features = std::any_of(cluster.node_groups.begin(), cluster.node_groups.end(),
                                          [](const NodeGroup& group) { return !group.features.empty(); });
  cluster.features_complete = top.flag("features_complete").value_or(lists_features);
}

}  // namespace sbatchlint::cluster::profile
