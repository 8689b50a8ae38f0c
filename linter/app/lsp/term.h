#pragma once

#include <string>
#include <vector>

namespace sbatchlint::lsp {

// A name that can be written on a directive, and what is known about it.
struct Term {
  std::string name;
  std::string summary;             // a few words
  std::vector<std::string> facts;  // a sentence each
  bool takes_value = false;        // of an option
};

}  // namespace sbatchlint::lsp
