#pragma once

#include <string>

namespace sbatchlint::lsp {

// Speaks the protocol on standard input and output until the editor leaves, and returns the exit status.
// A cluster that is not empty overrides every other way of naming one.
int serve(const std::string& cluster);

}  // namespace sbatchlint::lsp
