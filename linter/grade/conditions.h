#pragma once

#include <vector>

#include "linter/base/toml.h"
#include "linter/grade/exercise.h"

// The keys of a [[check]] table that say what must hold. Each reader adds a condition for each key that is present.
namespace sbatchlint::grade {

// `exercise` already has its cluster, need and reasons.
std::vector<Condition> read_conditions(TomlReader& check, const Exercise& exercise, std::span<const RuleEntry> rules);

void read_request_conditions(TomlReader& check, std::vector<Condition>& conditions);
void read_card_conditions(TomlReader& check, const Exercise& exercise, std::vector<Condition>& conditions);
void read_command_conditions(TomlReader& check, std::vector<Condition>& conditions);

using Shortfall = std::optional<std::string>;

}  // namespace sbatchlint::grade
