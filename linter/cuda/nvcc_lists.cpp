#include "linter/cuda/nvcc_lists.h"

#include <algorithm>
#include <optional>

#include "linter/base/format.h"
#include "linter/base/text.h"

namespace sbatchlint::cuda {
namespace {

// Splits at commas outside double quotes and, if asked, brackets, which are dropped. Empty items are dropped too.
std::vector<std::string> nvcc_list_items(std::string_view value, bool brackets_group) {
  std::vector<std::string> items(1);
  bool quoted = false;
  bool bracketed = false;
  for (const char c : value) {
    if (c == '"') {
      quoted = !quoted;
    } else if (brackets_group && (c == '[' || c == ']')) {
      bracketed = c == '[';
    } else if (c == ',' && !quoted && !bracketed) {
      items.emplace_back();
    } else {
      items.back() += c;
    }
  }
  for (std::string& item : items) item = std::string(trim(item));
  std::erase(items, "");
  return items;
}

}  // namespace

Result<Gencode> parse_gencode(std::string_view value) {
  if (std::ranges::count(value, '[') > std::ranges::count(value, ']')) return Error{"-gencode has a [ with no ]"};
  std::optional<std::string> arch;
  std::optional<std::string> code;
  for (const std::string& item : nvcc_list_items(value, true)) {
    const std::size_t equals = item.find('=');
    const std::string key = item.substr(0, equals);
    if (equals == std::string::npos || !is_one_of(key, {"arch", "code"})) {
      return Error{strf("'{}' in -gencode starts with neither arch= nor code=", item)};
    }
    std::optional<std::string>& slot = key == "arch" ? arch : code;
    if (slot) return Error{strf("{}= comes twice in one -gencode", key)};
    slot = item.substr(equals + 1);
  }
  if (!arch || !code) return Error{strf("-gencode has no {}=", arch ? "code" : "arch")};
  const std::vector<std::string_view> codes = split(*code, ',');
  return Gencode{*arch, {codes.begin(), codes.end()}};
}

std::vector<std::string> parse_code_list(std::string_view value) { return nvcc_list_items(value, false); }

}  // namespace sbatchlint::cuda
