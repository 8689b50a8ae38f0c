#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "linter/model/request.h"

namespace sbatchlint {

// One option as the scheduler's client read it.
struct Directive {
  Origin origin;  // origin.option is the full name, however it was abbreviated
  std::string value;
  std::size_t component = 0;
};

// What the scheduler's client makes of a script.
struct Header {
  Scheduler scheduler = Scheduler::none;  // whom the script is written for
  std::string interpreter;                // from the first line, looking through env: "bash", "python3"; may be empty
  std::vector<Directive> directives;      // in order, repeats included
  std::vector<Request> components = std::vector<Request>(1);  // one for each heterogeneous component
};

}  // namespace sbatchlint
