#pragma once

#include <string>

#include "linter/base/source.h"
#include "linter/model/finding.h"

namespace sbatchlint::report {

struct Snippet {
  std::size_t gutter_width = 0;  // of the line numbers
  std::string text;
};

// The lines that a finding points at, numbered, with carets under its span and dashes under related places.
Snippet draw_snippet(const Source& source, const Finding& finding, bool colour);

}  // namespace sbatchlint::report
