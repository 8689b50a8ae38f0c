#pragma once

#include <nlohmann/json.hpp>
#include <string>
#include <string_view>

#include "linter/base/result.h"

// JSON-RPC 2.0 messages.
namespace sbatchlint::lsp {

using Json = nlohmann::json;

enum class ErrorCode {
  parse_error = -32700,
  invalid_request = -32600,
  method_not_found = -32601,
  invalid_params = -32602,
  internal_error = -32603,
  not_initialized = -32002,
};

// Bytes that are not UTF-8 become replacement characters, both ways.
Result<Json> decode(std::string_view body);
std::string encode(const Json& message);

Json response(const Json& id, Json result);
Json error_response(const Json& id, ErrorCode code, std::string_view message);
Json notification(std::string_view method, Json params);

// Null when there is no such member.
const Json& member(const Json& object, const char* key);

}  // namespace sbatchlint::lsp
