#pragma once

#include <string>

#include "linter/base/source.h"
#include "linter/slurm/problems.h"

namespace sbatchlint::slurm {

// What sbatch demands of the file as a whole. False when it is not text at all, so that nothing more can be said.
bool check_file(const Source& source, Problems& problems);

// The program that the #! line names, without its folder and looking through env. Blank lines may come first.
std::string interpreter_of(const Source& source);

}  // namespace sbatchlint::slurm
