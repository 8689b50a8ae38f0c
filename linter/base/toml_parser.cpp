#define TOML_HEADER_ONLY 1
#define TOML_ENABLE_FORMATTERS 0
// toml++ asserts on some malformed input that it otherwise reports as an error.
#define TOML_ASSERT(condition) static_cast<void>(0)
#include <toml++/toml.h>

#include <algorithm>

#include "linter/base/format.h"
#include "linter/base/toml.h"

namespace sbatchlint {
namespace {

TomlValue to_plain(const toml::node& node) {
  using Kind = TomlValue::Kind;
  TomlValue value{.line = static_cast<int>(node.source().begin.line)};
  if (const auto* table = node.as_table()) {
    value.children.reserve(table->size());
    for (const auto& [key, child] : *table) value.children.emplace_back(to_plain(child)).key = key.str();
    std::stable_sort(value.children.begin(), value.children.end(),
                     [](const TomlValue& a, const TomlValue& b) { return a.line < b.line; });
  } else if (const auto* array = node.as_array()) {
    value.kind = Kind::array;
    value.children.reserve(array->size());
    for (const toml::node& child : *array) value.children.push_back(to_plain(child));
  } else if (const auto* integer = node.as_integer()) {
    value.kind = Kind::integer;
    value.integer = integer->get();
  } else if (const auto* decimal = node.as_floating_point()) {
    value.kind = Kind::decimal;
    value.decimal = decimal->get();
  } else if (const auto* boolean = node.as_boolean()) {
    value.kind = Kind::boolean;
    value.boolean = boolean->get();
  } else if (const auto* date = node.as_date()) {
    value.kind = Kind::text;
    value.text = strf("{:04}-{:02}-{:02}", date->get().year, +date->get().month, +date->get().day);
  } else {
    value.kind = Kind::text;
    value.text = node.value_or(std::string{});
  }
  return value;
}

}  // namespace

Result<TomlValue> parse_toml(std::string_view text) {
  try {
    return to_plain(toml::parse(text));
  } catch (const toml::parse_error& error) {
    return Error{std::string(error.description()), static_cast<int>(error.source().begin.line)};
  }
}

}  // namespace sbatchlint
