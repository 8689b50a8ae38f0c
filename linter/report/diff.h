#pragma once

#include <string>

#include "linter/base/source.h"

namespace sbatchlint::report {

// A unified diff that `patch -p0` applies; empty when the texts are the same.
std::string unified_diff(const Source& before, const Source& after);

}  // namespace sbatchlint::report
