#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "linter/base/result.h"
#include "linter/base/units.h"

namespace sbatchlint {

// A set of host names, written as Slurm writes it: "gpu[01-04,07],rack[1-2]n[1-8],login". The last number of a name
// stays a range, so n[1-999999999] is cheap. Zero padding and letter case matter; a repeated name counts once.
class HostList {
 public:
  // Names are separated by commas or blanks. An empty text is an empty list.
  static Result<HostList> parse(std::string_view text);

  bool empty() const { return runs_.empty(); }
  Count count() const;
  bool contains(std::string_view host) const;

  HostList intersection(const HostList& other) const;
  HostList without(const HostList& other) const;
  HostList united_with(const HostList& other) const;

  std::string text() const;                // sorted and compact
  std::vector<std::string> names() const;  // every one, so check count() first

  bool operator==(const HostList&) const = default;

  // The names prefix + number + suffix, where the number is written with exactly `digits` digits (0: no number).
  struct Run {
    std::string prefix;
    std::string suffix;
    int digits = 0;
    Count first = 0;
    Count last = 0;

    bool operator==(const Run&) const = default;
  };

 private:
  static HostList from_runs(std::vector<Run> runs);

  std::vector<Run> runs_;  // sorted; no two overlap or touch
};

}  // namespace sbatchlint
