#include "linter/app/cli/progress.h"

#include <unistd.h>

#include <utility>

#include "linter/app/cli/console.h"
#include "linter/app/cli/places.h"
#include "linter/base/format.h"

namespace sbatchlint::cli {

Progress::Progress(std::size_t total)
    : total_(total),
      on_terminal_(isatty(STDERR_FILENO) && environment_variable("TERM") != "dumb"),
      next_update_(std::chrono::steady_clock::now() + std::chrono::milliseconds(500)) {}

void Progress::advance() {
  ++done_;
  if (!on_terminal_ || std::chrono::steady_clock::now() < next_update_) return;
  next_update_ = std::chrono::steady_clock::now() + std::chrono::milliseconds(100);
  print_aside(strf("\rChecked {} of {} files", done_, total_));
  visible_ = true;
}

void Progress::clear() {
  if (std::exchange(visible_, false)) print_aside("\r\x1b[K");
}

}  // namespace sbatchlint::cli
