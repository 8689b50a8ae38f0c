#include "linter/shell/read_body.h"

namespace sbatchlint::shell {

Body read_body(const Source&, const Header&) { return {.complete = false}; }

}  // namespace sbatchlint::shell
