#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "linter/cluster/import/lines.h"
#include "linter/cluster/import/record.h"

// How a line of slurm.conf is written.
namespace sbatchlint::cluster::importing {

struct ConfLine {
  std::string first_key;
  Record record;
};

// The next line with those that continue it, and without comments.
std::string take_conf_line(Lines& lines);
// The path of an Include line.
std::optional<std::string> included_path(std::string_view line);
Result<ConfLine> parse_conf_line(std::string_view line);

}  // namespace sbatchlint::cluster::importing
