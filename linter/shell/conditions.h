#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string_view>

#include "linter/shell/traced_text.h"

namespace sbatchlint::shell {

// Success, failure, or not known.
using Status = std::optional<bool>;

inline Status negated(Status status) { return status ? Status(!*status) : status; }

// Whether a pattern matches the whole text. Only * and ? are understood.
Status matches_pattern(std::string_view text, std::string_view pattern);

// Decides the operands of test, [ or [[, without the brackets.
Status decide_test(std::span<const Field> operands, const std::function<Status(const TracedText&)>& has_text);

}  // namespace sbatchlint::shell
