#pragma once

#include <vector>

#include "linter/cluster/profile/draft.h"

namespace sbatchlint::cluster::profile {

// Reads the [gpu.NAME] tables and what refers to them. Its steps run in this order.
class CardReader {
 public:
  CardReader(const Catalogue& catalogue, Draft& draft) : catalogue_(catalogue), draft_(draft) {}

  void read_cards(TomlReader& top);
  // Says which card each GPU item of a [[nodes]] table is.
  void link_cards(TomlReader& table, NodeGroup& group);
  void read_aliases(TomlReader& top);
  // Fills in the totals, and notes each card that no node has.
  void count_cards();

 private:
  std::size_t add_card(const std::string& heading, int line, GpuType card);

  const Catalogue& catalogue_;
  Draft& draft_;
  Headings headings_{"gpu"};  // these two run parallel to Cluster::gpu_types
  std::vector<int> lines_;
};

}  // namespace sbatchlint::cluster::profile
