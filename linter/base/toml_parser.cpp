#define TOML_HEADER_ONLY 1
#define TOML_ENABLE_FORMATTERS 0
// toml++ asserts on some malformed input that it otherwise reports as an error.
#define TOML_ASSERT(condition) static_cast<void>(0)
#include <toml++/toml.h>

#include <algorithm>
#include <deque>

#include "linter/base/format.h"
#include "linter/base/limits.h"
#include "linter/base/text.h"
#include "linter/base/toml.h"

namespace sbatchlint {
namespace {

// toml++ sets no limits of its own. It follows a dotted key by recursion, and for each dot or [[heading]] it may
// search all the earlier ones.
constexpr std::size_t most_key_parts = 32;
constexpr std::size_t most_dots_and_headings = 80'000;

// The end of the string or comment that starts at `at`.
std::size_t end_of_text(std::string_view toml, std::size_t at) {
  const char opener = toml[at];
  if (opener == '#') return std::min(toml.find('\n', at), toml.size());
  const std::string closer(toml.substr(at).starts_with(std::string(3, opener)) ? 3 : 1, opener);
  for (at += closer.size(); at < toml.size(); at += opener == '"' && toml[at] == '\\' ? 2 : 1) {
    if (toml[at] != opener || !toml.substr(at).starts_with(closer)) continue;
    return closer.size() == 1 ? at + 1 : std::min(toml.find_first_not_of(opener, at), toml.size());
  }
  return toml.size();
}

std::optional<Error> beyond_limits(std::string_view toml) {
  if (toml.size() > largest_toml) return Error{strf("the file is larger than {} MiB", largest_toml >> 20)};
  constexpr ByteSet matters("#\"'.,=[\n");
  for (std::size_t at = 0, parts = 1, marks = 0; (at = matters.first_in(toml, at)) < toml.size();) {
    if (is_any(toml[at], "#\"'")) {
      at = end_of_text(toml, at);
      continue;
    }
    if ((toml[at] == '.' || toml.substr(at).starts_with("[[")) && ++marks > most_dots_and_headings) {
      return Error{strf("the file has more than {} dots and [[headings]]", most_dots_and_headings)};
    }
    parts = toml[at++] == '.' ? parts + 1 : 1;
    if (parts <= most_key_parts) continue;
    return Error{strf("a key has more than {} parts", most_key_parts),
                 1 + static_cast<int>(std::ranges::count(toml.substr(0, at), '\n'))};
  }
  return std::nullopt;
}

// What the values of one document point into.
class Storage {
 public:
  TomlValue add(const toml::node& node) {
    using Kind = TomlValue::Kind;
    TomlValue value{.line = static_cast<int>(node.source().begin.line)};
    if (const auto* table = node.as_table()) {
      value.children = add_children(*table);
    } else if (const auto* array = node.as_array()) {
      value.kind = Kind::array;
      value.children = add_children(*array);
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
      value.text = kept(strf("{:04}-{:02}-{:02}", date->get().year, +date->get().month, +date->get().day));
    } else {
      value.kind = Kind::text;
      value.text = kept(node.value_or(std::string_view()));
    }
    return value;
  }

 private:
  std::string_view kept(std::string_view text) { return texts_.emplace_back(text); }
  TomlValue::Children kept(std::vector<TomlValue> values) {
    const std::vector<TomlValue>& list = lists_.emplace_back(std::move(values));
    return {list.data(), list.data() + list.size()};
  }

  TomlValue::Children add_children(const toml::table& table) {
    std::vector<TomlValue> children;
    children.reserve(table.size());
    for (const auto& [key, child] : table) children.emplace_back(add(child)).key = kept(key.str());
    std::ranges::sort(children, {}, [](const TomlValue& child) { return std::pair(child.line, child.key); });
    return kept(std::move(children));
  }
  TomlValue::Children add_children(const toml::array& array) {
    std::vector<TomlValue> children;
    children.reserve(array.size());
    for (const toml::node& child : array) children.push_back(add(child));
    return kept(std::move(children));
  }

  std::deque<std::string> texts_;
  std::deque<std::vector<TomlValue>> lists_;
};

}  // namespace

Result<TomlDocument> parse_toml(std::string_view text) {
  if (const auto error = beyond_limits(text)) return *error;
  try {
    const auto storage = std::make_shared<Storage>();
    return TomlDocument{storage->add(toml::parse(text)), storage};
  } catch (const toml::parse_error& error) {
    return Error{std::string(error.description()), static_cast<int>(error.source().begin.line)};
  }
}

}  // namespace sbatchlint
