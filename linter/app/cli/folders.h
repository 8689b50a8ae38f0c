#pragma once

#include <string>
#include <vector>

namespace sbatchlint::cli {

struct Input {
  std::string path;
  bool named = true;        // false when it was found in a folder
  bool is_special = false;  // a pipe, socket or device in a folder; reading it might never end
  std::string problem;      // why a folder could not be searched
};

// The paths, with each folder replaced by the files below it in order of name.
// Hidden folders and links to folders are not entered.
std::vector<Input> expand_folders(const std::vector<std::string>& paths);

}  // namespace sbatchlint::cli
