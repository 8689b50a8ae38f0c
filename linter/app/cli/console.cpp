#include "linter/app/cli/console.h"

#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <cstring>

#include "linter/app/cli/commands.h"
#include "linter/base/format.h"
#include "linter/base/utf8.h"

namespace sbatchlint::cli {

void print(std::string_view text) {
  if (!text.empty()) std::fwrite(text.data(), 1, text.size(), stdout);
}

void print_aside(std::string_view text) {
  std::fflush(stdout);
  std::fwrite(text.data(), 1, text.size(), stderr);
}

int trouble(std::string_view message) {
  print_aside(strf("sbatchlint: {}\n", printable(message)));
  return exit_trouble;
}

bool wants_colour(std::string_view when) {
  if (when != "auto") return when == "always";
  const char* no_colour = std::getenv("NO_COLOR");
  const char* terminal = std::getenv("TERM");
  return isatty(STDOUT_FILENO) && !(no_colour && *no_colour) && !(terminal && std::string_view(terminal) == "dumb");
}

int finish_output(int status) {
  const bool flushed = std::fflush(stdout) == 0;
  if (flushed && !std::ferror(stdout)) return status;
  return trouble(flushed ? "cannot write the report" : strf("cannot write the report: {}", std::strerror(errno)));
}

}  // namespace sbatchlint::cli
