#pragma once

#include <string_view>
#include <vector>

#include "linter/base/source.h"
#include "linter/model/job.h"

namespace sbatchlint {

// The settings of every `# sbatchlint: key=value key=value` comment, in order. Keys are in lower case.
// It stops soon after max_annotations.
std::vector<Annotation> read_annotations(const Source& source);

// The last annotation with this key, or null.
const Annotation* find_annotation(const std::vector<Annotation>& annotations, std::string_view key);

}  // namespace sbatchlint
