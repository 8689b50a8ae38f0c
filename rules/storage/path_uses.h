#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "linter/model/job.h"

namespace sbatchlint::rules::storage {

// A word of a command, or a directive's value, taken as a path.
struct PathUse {
  enum class Role { named, written, working_folder };

  std::string path;  // as Word::symbolic() gives it, and from the folder of the last cd when it is relative
  Span span;
  Role role = Role::named;
  const Command* command = nullptr;  // null for a directive
};

// In the order of the script. Empty when the job has no cluster.
std::vector<PathUse> path_uses(const Job& job);

// Whether the path is the place or lies in it. The place is spelt as in a profile: "/scratch/$USER".
bool is_within(std::string_view path, std::string_view place);
bool is_within(std::string_view path, const Storage& storage);

// Whether it starts with a variable or a command's output, and so may lie anywhere.
bool may_be_anywhere(std::string_view path);

// Whether the command copies or packs files.
bool is_transfer(const Command& command);

// Whether the script checks that the place is there.
bool is_tested(const std::vector<PathUse>& uses, const Storage& storage);

// "/a or /b": the places that keep files and that every node can write.
std::string lasting_places(const Cluster& cluster);

}  // namespace sbatchlint::rules::storage
