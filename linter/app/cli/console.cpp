#include "linter/app/cli/console.h"

#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstring>

#include "linter/app/cli/commands.h"
#include "linter/app/cli/places.h"
#include "linter/base/format.h"
#include "linter/base/text.h"
#include "linter/base/utf8.h"

namespace sbatchlint::cli {

void print(std::string_view text) {
  if (!text.empty()) std::fwrite(text.data(), 1, text.size(), stdout);
}

void print_aside(std::string_view text) {
  std::fflush(stdout);
  if (!text.empty()) std::fwrite(text.data(), 1, text.size(), stderr);
}

void print_script(std::string_view text) {
  if (text.empty() || !isatty(STDOUT_FILENO)) return print(text);
  if (text.ends_with('\n')) text.remove_suffix(1);
  for (const std::string_view line : split(text, '\n')) print(printable(line) + "\n");
}

int trouble(std::string_view message) {
  print_aside(strf("sbatchlint: {}\n", printable(message)));
  return exit_trouble;
}

bool wants_colour(std::string_view when) {
  if (when != "auto") return when == "always";
  return isatty(STDOUT_FILENO) && environment_variable("NO_COLOR").empty() && environment_variable("TERM") != "dumb";
}

int finish_output(int status) {
  const bool flushed = std::fflush(stdout) == 0;
  if (flushed && !std::ferror(stdout)) return status;
  return trouble(flushed ? "cannot write the report" : strf("cannot write the report: {}", std::strerror(errno)));
}

}  // namespace sbatchlint::cli
