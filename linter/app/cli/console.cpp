#include "linter/app/cli/console.h"

#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstring>

#include "linter/app/cli/commands.h"
#include "linter/app/cli/places.h"
#include "linter/base/format.h"
#include "linter/base/text.h"
#include "linter/base/utf8.h"

namespace sbatchlint::cli {
namespace {

std::atomic<int> output_error = 0;

void flush_output() {
  if (std::fflush(stdout) != 0) output_error = errno;
}

}  // namespace

void print(std::string_view text) {
  if (!text.empty() && std::fwrite(text.data(), 1, text.size(), stdout) < text.size()) output_error = errno;
}

void print_aside(std::string_view text) {
  flush_output();
  if (!text.empty()) std::fwrite(text.data(), 1, text.size(), stderr);
}

void print_script(std::string_view text) {
  if (text.empty() || !isatty(STDOUT_FILENO)) return print(text);
  if (text.ends_with('\n')) text.remove_suffix(1);
  for (const std::string_view line : split(text, '\n')) print(printable(line) + "\n");
}

void mention(std::string_view message) { print_aside(strf("sbatchlint: {}\n", printable(message))); }

int trouble(std::string_view message) {
  mention(message);
  return exit_trouble;
}

bool wants_colour(std::string_view when) {
  if (when != "auto") return when == "always";
  return isatty(STDOUT_FILENO) && environment_variable("NO_COLOR").empty() && environment_variable("TERM") != "dumb";
}

void survive_failed_writes() {
  // A handler, since the programs that we start would inherit SIG_IGN.
  for (const int signal : {SIGPIPE, SIGXFSZ}) std::signal(signal, [](int) {});
}

bool output_has_failed() { return output_error != 0; }

int finish_output(int status) {
  flush_output();
  if (output_has_failed()) return trouble(strf("cannot write the report: {}", std::strerror(output_error)));
  return std::ferror(stdout) ? trouble("cannot write the report") : status;
}

}  // namespace sbatchlint::cli
