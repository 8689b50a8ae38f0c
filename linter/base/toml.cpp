#include "linter/base/toml.h"

#include "linter/base/format.h"
#include "linter/base/text.h"
#include "linter/base/utf8.h"

namespace sbatchlint {

std::string toml_quoted(std::string_view text) {
  std::string quoted = "\"";
  while (!text.empty()) {
    const auto [code, size] = first_character(text);
    if (code < ' ' || (code >= 0x7F && code <= 0x9F) || code == replacement_character) {
      quoted += strf("\\u{:04X}", static_cast<unsigned>(code));
    } else {
      if (code == '"' || code == '\\') quoted += '\\';
      quoted += text.substr(0, size);
    }
    text.remove_prefix(size);
  }
  return quoted + '"';
}

TomlReader::~TomlReader() {
  for (const TomlValue& child : table_.children) {
    if (contains(asked_, child.key)) continue;
    errors_.push_back({strf("unknown key \"{}\"{}", child.key, did_you_mean(child.key, asked_)), child.line});
  }
}

const TomlValue* TomlReader::find(std::string_view key) const {
  for (const TomlValue& child : table_.children) {
    if (child.key == key) return &child;
  }
  return nullptr;
}

const TomlValue* TomlReader::any(std::string_view key) {
  asked_.emplace_back(key);
  return find(key);
}

const TomlValue* TomlReader::typed(std::string_view key, TomlValue::Kind kind, std::string_view expected) {
  const TomlValue* value = any(key);
  if (!value || value->kind == kind) return value;
  fail(key, strf("{} must be {}", key, expected));
  return nullptr;
}

std::vector<const TomlValue*> TomlReader::items(std::string_view key, TomlValue::Kind kind, std::string_view expected) {
  std::vector<const TomlValue*> found;
  const auto take = [&](const TomlValue& item) {
    if (item.kind == kind) {
      found.push_back(&item);
    } else {
      errors_.push_back({strf("{} must be {}, or a list of them", key, expected), item.line});
    }
  };
  if (const TomlValue* value = any(key); value && value->kind == TomlValue::Kind::array) {
    for (const TomlValue& item : value->children) take(item);
  } else if (value) {
    take(*value);
  }
  return found;
}

std::optional<std::string> TomlReader::text(std::string_view key) {
  const TomlValue* value = typed(key, TomlValue::Kind::text, "a text in quotes");
  return value ? std::optional(value->text) : std::nullopt;
}

std::string TomlReader::required_text(std::string_view key) {
  if (!find(key)) fail(key, strf("the key \"{}\" is missing", key));
  return text(key).value_or("");
}

std::vector<std::string> TomlReader::texts(std::string_view key) {
  std::vector<std::string> found;
  for (const TomlValue* item : items(key, TomlValue::Kind::text, "a text in quotes")) found.push_back(item->text);
  return found;
}

std::optional<Count> TomlReader::count(std::string_view key) {
  constexpr Count largest = Count{1} << 40;  // keeps later sums far from overflow
  const TomlValue* value = typed(key, TomlValue::Kind::integer, "a whole number");
  if (!value) return std::nullopt;
  if (value->integer >= 0 && value->integer <= largest) return value->integer;
  fail(key, strf("{} is {}", key, value->integer < 0 ? "negative" : "too large"));
  return std::nullopt;
}

std::optional<double> TomlReader::number(std::string_view key) {
  if (const TomlValue* value = find(key); value && value->kind == TomlValue::Kind::integer) {
    return static_cast<double>(any(key)->integer);
  }
  const TomlValue* value = typed(key, TomlValue::Kind::decimal, "a number");
  return value ? std::optional(value->decimal) : std::nullopt;
}

std::optional<bool> TomlReader::flag(std::string_view key) {
  const TomlValue* value = typed(key, TomlValue::Kind::boolean, "true or false");
  return value ? std::optional(value->boolean) : std::nullopt;
}

std::optional<MiB> TomlReader::size(std::string_view key) {
  const TomlValue* value = find(key);
  if (!value || value->kind == TomlValue::Kind::integer) return count(key);
  const auto parsed = parse_size(any(key)->text);
  if (!parsed) fail(key, strf("{} must be a size such as \"500G\", or a number of megabytes", key));
  return parsed;
}

std::vector<std::string> TomlReader::keys() const {
  std::vector<std::string> names;
  names.reserve(table_.children.size());
  for (const TomlValue& child : table_.children) names.push_back(child.key);
  return names;
}

int TomlReader::line(std::string_view key) const {
  const TomlValue* value = find(key);
  return value ? value->line : table_.line;
}

void TomlReader::fail(std::string_view key, std::string message) { errors_.push_back({std::move(message), line(key)}); }

}  // namespace sbatchlint
