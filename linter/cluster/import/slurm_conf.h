#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "linter/cluster/import/lines.h"
#include "linter/cluster/import/record.h"

namespace sbatchlint::cluster::importing {

// The next line with those that continue it, and without comments.
std::string take_conf_line(Lines& lines);
// The path of an Include line.
std::optional<std::string> included_path(std::string_view line);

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
  Result<std::vector<ImportedNode*>> members_of(std::string_view list);

  Inventory& inventory_;
  Record node_defaults_;
  Record partition_defaults_;
  std::vector<Entry> nodes_;
  std::vector<Entry> partitions_;
  std::map<std::string, Record, std::less<>> node_sets_;
};

}  // namespace sbatchlint::cluster::importing
