#pragma once

#include <vector>

#include "linter/model/body.h"

// Which commands do a job's work, and whether any of them can reach another node.
namespace sbatchlint::launch {

// False for the shell's own commands, file handling and setting up.
bool does_work(const Command& command);

// The commands that do work, when nothing in the script can start a process on another node. Otherwise none.
std::vector<const Command*> work_confined_to_one_node(const Body& body);

// Whether it is a shell script, which may hold anything.
bool runs_shell_script(const Command& command);

}  // namespace sbatchlint::launch
