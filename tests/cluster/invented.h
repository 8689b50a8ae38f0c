#pragma once

#include <cstdint>
#include <initializer_list>
#include <random>
#include <string>
#include <string_view>
#include <vector>

#include "linter/base/units.h"

// Seeded clusters, and requests that lie near their limits on both sides.
namespace sbatchlint::test::invented {

// The standard fixes the engine's numbers but not a distribution's, so this uses none.
class Dice {
 public:
  explicit Dice(std::uint32_t seed) : engine_(seed) {}

  std::size_t below(std::size_t size) { return engine_() % size; }
  bool one_in(std::size_t times) { return below(times) == 0; }
  Count one_of(std::initializer_list<Count> choices) { return choices.begin()[below(choices.size())]; }
  template <typename T>
  T pick(const std::vector<T>& choices) {
    return choices[below(choices.size())];
  }

 private:
  std::mt19937 engine_;
};

struct Nodes {
  std::string prefix;
  Count count = 1;
  Count cpus = 1;
  Count threads = 1;
  MiB memory = gib;
  std::string gpu_type;
  Count gpus = 0;
  std::string feature;
  std::vector<std::string> partitions;
};

struct Site {
  std::string settings;  // the profile up to its nodes
  std::vector<Nodes> groups;

  std::string profile() const;
};

struct Option {
  std::string name;   // in full, with its dashes
  std::string value;  // a size is in MiB and a time in minutes, with no unit; empty for a flag
};
using Options = std::vector<Option>;

Nodes nodes(Dice& dice, std::string prefix);
Site site(Dice& dice);
Options request(Dice& dice, const Site& site);

// `pattern` once for each number from 0, which replaces every @.
std::string numbered(std::string_view pattern, std::size_t count);
// A script with one option on each line.
std::string script_of(const Options& options);

}  // namespace sbatchlint::test::invented
