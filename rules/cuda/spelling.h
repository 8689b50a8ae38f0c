#pragma once

#include <set>
#include <string>
#include <vector>

#include "linter/model/finding.h"
#include "linter/model/job.h"

// Targets in the words of the route by which a script builds.
namespace sbatchlint::rules {

// `targets` is machine code, and is not empty. `with_ptx` also covers newer cards.
std::string spell_targets(const Catalogue& catalogue, const Build& build, const std::set<Target>& targets,
                          bool with_ptx);
std::string spell_gfx(const Build& build, const std::vector<std::string>& names);

// Offers to put `spelt` in place of the build's targets, where they are typed plainly and in one place.
void offer_targets(const Job& job, const Build& build, const std::string& spelt, Finding& finding);

// Lowers a finding that holds only if the project's build files use what the script gives them.
void weigh_reach(const Build& build, Finding& finding);

}  // namespace sbatchlint::rules
