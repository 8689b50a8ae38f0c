#include <exception>
#include <string>
#include <string_view>
#include <utility>

#include "linter/app/wasm/commands.h"
#include "linter/base/format.h"

namespace sbatchlint::wasm {
namespace {

constexpr std::pair<std::string_view, Reply (*)(const Json&)> commands[] = {
    {"lint", lint},         {"show", show},
    {"fix", fix},           {"clusters", list_clusters},
    {"advise", advise_gpu}, {"targets", list_targets},
    {"grade", grade_work},  {"exercises", list_exercises}};

Reply reply_to(std::string_view text) {
  try {
    const Json request = Json::parse(text);
    const std::string wanted = request.value("command", "");
    for (const auto& [name, command] : commands) {
      if (name == wanted) return command(request);
    }
    return Error{strf("there is no command \"{}\"", wanted)};
  } catch (const Json::exception& error) {
    return Error{strf("the request is malformed: {}", error.what())};
  } catch (const std::exception& error) {
    return Error{strf("sbatchlint failed: {}", error.what())};
  }
}

}  // namespace

// JSON in, JSON out. The reply lasts until the next call.
extern "C" const char* sbatchlint_ask(const char* request) {
  static std::string text;
  const Reply reply = reply_to(request);
  text = report::dump(reply ? *reply : Json{{"error", reply.error().message}});
  return text.c_str();
}

}  // namespace sbatchlint::wasm
