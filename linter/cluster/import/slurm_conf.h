#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "linter/cluster/import/inventory.h"
#include "linter/cluster/import/record.h"

namespace sbatchlint::cluster::importing {

// Collects the lines of slurm.conf. A line may depend on a later one, so nodes and partitions wait for finish().
class SlurmConf {
 public:
  explicit SlurmConf(Inventory& inventory) : inventory_(inventory) {}

  // `place` is "file:line". Only the errors of finish() begin with it.
  Failure add_line(std::string_view line, const std::string& place);
  Failure finish();

 private:
  struct Entry {
    Record record;
    std::string place;
  };

  Failure define_nodes(const Entry& entry);
  Failure define_partition(const Entry& entry);
  // An item of a partition's Nodes is a host list, a NodeSet or ALL.
  Failure add_listed(std::string_view item, std::size_t partition);
  Failure add_hosts(std::string_view list, std::size_t partition);

  Inventory& inventory_;
  Record node_defaults_;
  Record partition_defaults_;
  std::vector<Entry> nodes_;
  std::vector<Entry> partitions_;
  std::map<std::string, Record, std::less<>> node_sets_;
  std::map<std::string, Nodes, std::less<>> nodes_by_feature_;
};

}  // namespace sbatchlint::cluster::importing
