#include "linter/app/lsp/protocol.h"

#include "linter/base/format.h"
#include "linter/base/utf8.h"

namespace sbatchlint::lsp {
namespace {

constexpr int deepest_nesting = 100;

// Some editors pass on a file's stray bytes, such as a Latin-1 accent, and the JSON parser would refuse them.
std::string as_utf8(std::string_view text) {
  std::string valid;
  while (!text.empty()) {
    const auto [code, size] = first_character(text);
    valid += code == replacement_character ? "\uFFFD" : text.substr(0, size);
    text.remove_prefix(size);
  }
  return valid;
}

bool is_nested_too_deeply(std::string_view json) {
  int depth = 0;
  bool in_string = false;
  for (std::size_t at = 0; at < json.size() && depth <= deepest_nesting; ++at) {
    const char c = json[at];
    if (c == '\\') ++at;
    if (c == '"') in_string = !in_string;
    if (!in_string) depth += (c == '[' || c == '{') - (c == ']' || c == '}');
  }
  return depth > deepest_nesting;
}

}  // namespace

Result<Json> decode(std::string_view body) {
  if (is_nested_too_deeply(body)) return Error{strf("the message is nested more than {} deep", deepest_nesting)};
  Json message = Json::parse(as_utf8(body), nullptr, false);
  if (message.is_discarded()) return Error{"the message is not JSON"};
  return message;
}

std::string encode(const Json& message) { return message.dump(-1, ' ', false, Json::error_handler_t::replace); }

Json response(const Json& id, Json result) { return {{"jsonrpc", "2.0"}, {"id", id}, {"result", std::move(result)}}; }

Json error_response(const Json& id, ErrorCode code, std::string_view message) {
  return {{"jsonrpc", "2.0"}, {"id", id}, {"error", {{"code", static_cast<int>(code)}, {"message", message}}}};
}

Json notification(std::string_view method, Json params) {
  return {{"jsonrpc", "2.0"}, {"method", method}, {"params", std::move(params)}};
}

const Json& member(const Json& object, const char* key) {
  static const Json absent;
  const auto found = object.find(key);
  return found == object.end() ? absent : *found;
}

}  // namespace sbatchlint::lsp
