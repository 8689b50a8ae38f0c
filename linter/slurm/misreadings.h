#pragma once

#include <optional>
#include <span>
#include <string_view>

#include "linter/base/source.h"
#include "linter/slurm/parse_options.h"

namespace sbatchlint::slurm {

// Text among the `options` of one line that sbatch reads otherwise than it was meant: a placeholder, a variable, a
// pasted dash, -exclusive. It is the one fault of its line, and explains whatever sbatch then complains of.
std::optional<HeaderProblem> find_misreading(const Source& source, std::span<const Argument> arguments,
                                             std::span<const ParsedOption> options);

// Where a template's field, such as {{ nodes }} or <account>, stands in `text`.
std::optional<Span> find_placeholder(std::string_view text);

}  // namespace sbatchlint::slurm
