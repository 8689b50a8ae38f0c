#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "linter/base/result.h"
#include "linter/base/units.h"

namespace sbatchlint {

// A parsed TOML value as plain data, so that one file alone pays for the toml++ header.
struct TomlValue {
  enum class Kind { table, array, text, integer, decimal, boolean };

  Kind kind = Kind::table;
  std::string key;  // empty for the items of an array
  int line = 0;
  std::string text;  // a date is text too
  std::int64_t integer = 0;
  double decimal = 0;
  bool boolean = false;
  std::vector<TomlValue> children;  // in the order of the file
};

Result<TomlValue> parse_toml(std::string_view text);

// `text` as a TOML string, with its quotes.
std::string toml_quoted(std::string_view text);

// Reads one table strictly. A value of the wrong type is noted in `errors` and read as absent. When the reader
// goes out of scope, every key that nobody asked for is noted as unknown.
class TomlReader {
 public:
  TomlReader(const TomlValue& table, std::vector<Error>& errors) : table_(table), errors_(errors) {}
  TomlReader(const TomlReader&) = delete;
  TomlReader& operator=(const TomlReader&) = delete;
  ~TomlReader();

  std::optional<std::string> text(std::string_view key);
  std::string required_text(std::string_view key);
  std::vector<std::string> texts(std::string_view key);  // a list, or one text
  std::optional<Count> count(std::string_view key);      // a whole number from 0
  std::optional<double> number(std::string_view key);
  std::optional<bool> flag(std::string_view key);
  std::optional<MiB> size(std::string_view key);  // "500G", or a number of MiB
  const TomlValue* any(std::string_view key);

  // Calls `read(TomlReader&)` for a [table], or for each of an array of [[tables]].
  template <typename Read>
  void tables(std::string_view key, Read read) {
    for (const TomlValue* table : tables_at(key)) {
      TomlReader reader(*table, errors_);
      read(reader);
    }
  }

  // The keys present, for a table whose keys are the user's own names.
  std::vector<std::string> keys() const;
  // The line of `key`, or of the table when it has no such key.
  int line(std::string_view key = {}) const;
  void fail(std::string_view key, std::string message);

 private:
  const TomlValue* find(std::string_view key) const;
  const TomlValue* typed(std::string_view key, TomlValue::Kind kind, std::string_view expected);
  std::vector<const TomlValue*> items(std::string_view key, TomlValue::Kind kind, std::string_view expected);
  std::vector<const TomlValue*> tables_at(std::string_view key) {
    return items(key, TomlValue::Kind::table, "a table");
  }

  const TomlValue& table_;
  std::vector<Error>& errors_;
  std::vector<std::string> asked_;
};

}  // namespace sbatchlint
