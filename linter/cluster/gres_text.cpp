#include "linter/cluster/gres_text.h"

#include "linter/base/text.h"

namespace sbatchlint::cluster {

constexpr std::string_view unknown_mark = "?";

std::optional<Count> parse_gres_count(std::string_view text) {
  const std::size_t power = text.empty() ? 0 : std::string_view("kmgtp").find(to_lower(text).back()) + 1;
  if (power > 0) text.remove_suffix(1);
  const auto count = all_digits(text) ? parse_integer(text) : std::nullopt;
  return count ? std::optional(times(*count, Count{1} << (10 * power))) : std::nullopt;
}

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

}  // namespace sbatchlint::cluster
