#include "linter/cluster/import/lines.h"

#include "linter/cluster/import/sinfo.h"

namespace sbatchlint::cluster::importing {

std::optional<std::string_view> typed_command(std::string_view line) {
  line = trim(line);
  const auto is_command = [](std::string_view text) {
    return is_one_of(base_name(text.substr(0, text.find(' '))), {"scontrol", "sinfo", "cat"});
  };
  if (is_command(line)) return line;
  if (line.starts_with("scontrol: ") || line.starts_with("sinfo: ")) return "";
  const std::size_t sign = line.find_first_of("$#%>=");
  if (sign == std::string_view::npos || line[sign] == '=') return std::nullopt;
  const std::string_view command = trim(line.substr(sign + 1));
  const bool is_prompt = has(line.substr(0, sign), "@") || (command.empty() && line[sign] != '#');
  const bool ends_prompt = sign + 1 == line.size() || line[sign + 1] == ' ';
  return ends_prompt && (is_command(command) || is_prompt) ? std::optional(command) : std::nullopt;
}

bool starts_scontrol_record(std::string_view line) {
  return trim(line).starts_with("NodeName=") || trim(line).starts_with("PartitionName=");
}

bool starts_scontrol_config(std::string_view line) { return trim(line).starts_with("Configuration data as of"); }

bool starts_other_output(std::string_view line) {
  return starts_scontrol_record(line) || starts_scontrol_config(line) || typed_command(line) || is_sinfo_header(line);
}

}  // namespace sbatchlint::cluster::importing
