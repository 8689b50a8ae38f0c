#include "linter/app/lsp/serve.h"

#include <unistd.h>

#include <cerrno>
#include <cstdio>

#include "linter/app/cli/console.h"
#include "linter/app/lsp/framing.h"
#include "linter/app/lsp/server.h"

namespace sbatchlint::lsp {
namespace {

void write_message(const Json& message) {
  cli::print(frame(encode(message)));
  std::fflush(stdout);
}

// Waits for whatever comes next. Empty at the end of the input.
std::string read_input() {
  char bytes[1 << 16];
  for (;;) {
    const auto size = read(STDIN_FILENO, bytes, sizeof bytes);
    if (size >= 0) return {bytes, static_cast<std::size_t>(size)};
    if (errno != EINTR) return "";
  }
}

}  // namespace

int serve(const std::string& cluster) {
  if (isatty(STDIN_FILENO)) cli::print_aside("This is a language server, for an editor to start. Ctrl-D ends it.\n");
  Server server(cluster.empty() ? std::nullopt : std::optional(cluster), write_message);
  FrameReader reader;
  while (!server.has_exited() && !std::ferror(stdout)) {
    if (const auto body = reader.next()) {
      server.receive(*body);
      continue;
    }
    server.publish_changes();
    const std::string input = read_input();
    if (input.empty()) break;
    reader.feed(input);
  }
  return server.exit_status();
}

}  // namespace sbatchlint::lsp
