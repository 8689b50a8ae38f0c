#pragma once

#include "linter/base/source.h"
#include "linter/model/body.h"
#include "linter/model/header.h"

namespace sbatchlint::shell {

// The header gives the interpreter and the variables that the request fixes. Safe to call from several threads.
Body read_body(const Source& source, const Header& header);

}  // namespace sbatchlint::shell
