#include "linter/cluster/profile/cards.h"

#include "linter/cluster/profile/fields.h"

namespace sbatchlint::cluster::profile {
namespace {

std::string model_hint(const std::string& typed, const Catalogue& catalogue) {
  std::vector<std::string> names;
  for (const GpuModel* model : catalogue.gpus_spelt(typed)) names.push_back(toml_quoted(model->name));
  if (!names.empty()) return "; write " + list_in_words(names, "or");
  for (const GpuModel& model : catalogue.gpus) names.push_back(model.name);
  return did_you_mean(typed, names);
}

// Of several possible models, only what they share is known. The first stands for variants of one card.
void read_models(TomlReader& table, const Catalogue& catalogue, GpuType& card) {
  std::vector<const GpuModel*> models;
  for (const std::string& name : table.texts("model")) {
    models.push_back(catalogue.gpu_named(name));
    if (!models.back())
      return table.fail("model", strf("unknown GPU model \"{}\"{}", name, model_hint(name, catalogue)));
  }
  if (all_share(models, &GpuModel::label) && all_share(models, &GpuModel::compute_capability)) card.model = models[0];
  if (!card.memory && all_share(models, &GpuModel::memory)) card.memory = models[0]->memory;
}

}  // namespace

// A heading that is already there keeps its card.
std::size_t CardReader::add_card(const std::string& heading, int line, GpuType card) {
  const std::size_t index = headings_.add(heading);
  if (index == lines_.size()) {
    lines_.push_back(line);
    draft_.cluster.gpu_types.push_back(std::move(card));
  }
  return index;
}

void CardReader::read_cards(TomlReader& top) {
  draft_.named_tables(top, "gpu", [&](const std::string& heading, TomlReader& table) {
    GpuType card{.name = table.text("name").value_or(heading),
                 .memory = table.size("memory"),
                 .total = read_positive(table, "total"),
                 .reported = read_reported(table)};
    read_models(table, catalogue_, card);
    add_card(heading, table.line(), std::move(card));
  });
}

void CardReader::link_cards(TomlReader& table, NodeGroup& group) {
  const auto cards = table.texts("card");
  std::size_t gpu_items = 0;
  for (NodeResource& resource : group.resources) {
    if (resource.name != "gpu") continue;
    if (gpu_items < cards.size()) {
      resource.card = headings_.resolve(table, "card", cards[gpu_items]);
    } else if (resource.type && !resource.type->empty()) {
      // A type with no table of its own is a card about which nothing else is known.
      resource.card = add_card(*resource.type, 0, {.name = *resource.type});
    }
    ++gpu_items;
  }
  if (!cards.empty() && cards.size() != gpu_items) {
    table.fail("card", strf("card needs one name for each gpu item of gres, which has {}", gpu_items));
  }
}

void CardReader::read_aliases(TomlReader& top) {
  std::vector<std::vector<NodeResource*>> installed(lines_.size());
  for (NodeGroup& group : draft_.cluster.node_groups) {
    for (NodeResource& resource : group.resources) {
      if (resource.card) installed[*resource.card].push_back(&resource);
    }
  }
  draft_.listed_tables(top, "gpu_aliases", [&](TomlReader& table) {
    for (const std::string& name : table.keys()) {
      GpuAlias alias{.name = name};
      for (const std::string& heading : table.texts(name)) {
        const auto card = headings_.resolve(table, name, heading);
        if (!card || !draft_.add_links(installed[*card].size(), table, name)) continue;
        alias.cards.push_back(*card);
        for (NodeResource* resource : installed[*card]) resource->aliases.push_back(name);
      }
      draft_.cluster.gpu_aliases.push_back(std::move(alias));
    }
  });
}

void CardReader::count_cards() {
  Cluster& cluster = draft_.cluster;
  if (cluster.node_groups.empty() || draft_.has_given_up()) return;
  struct Tally {
    bool installed = false;
    bool countable = true;
    Count total = 0;
  };
  std::vector<Tally> tallies(lines_.size());
  bool all_identified = true;  // a GPU whose card is unknown may add to any total
  for (const NodeGroup& group : cluster.node_groups) {
    for (const NodeResource& resource : group.resources) {
      all_identified &= resource.card || resource.name != "gpu";
      if (!resource.card) continue;
      Tally& tally = tallies[*resource.card];
      tally = {.installed = true,
               .countable = tally.countable && resource.count && group.count,
               .total = times(tally.total + times(resource.count.value_or(0), group.count.value_or(0)), 1)};
    }
  }
  for (std::size_t card = 0; card < tallies.size(); ++card) {
    if (!tallies[card].installed) {
      draft_.errors.push_back(
          {strf("no [[nodes]] table has the GPU \"{}\" as a gres type or as its card", headings_.names()[card]),
           lines_[card]});
    }
    std::optional<Count>& total = cluster.gpu_types[card].total;
    if (!total && all_identified && tallies[card].countable) total = tallies[card].total;
  }
}

}  // namespace sbatchlint::cluster::profile
