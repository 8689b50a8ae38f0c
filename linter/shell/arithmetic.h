#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string_view>

namespace sbatchlint::shell {

using Number = std::optional<std::int64_t>;

// The value of a shell arithmetic expression; nothing for an unknown operand, a side effect, an overflow or a fault.
Number evaluate_arithmetic(std::string_view expression, const std::function<Number(std::string_view)>& value_of);

// A constant such as 12, 010, 0x1f or 10#08.
Number parse_constant(std::string_view text);

}  // namespace sbatchlint::shell
