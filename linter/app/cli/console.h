#pragma once

#include <string_view>

namespace sbatchlint::cli {

// Reports go to standard output, and everything else to standard error.
void print(std::string_view text);
void print_aside(std::string_view text);
// A script or its diff, on standard output: byte for byte, except on a terminal.
void print_script(std::string_view text);

// Prints one line aside: "sbatchlint: message".
void mention(std::string_view message);
// Mentions it, and returns exit_trouble.
int trouble(std::string_view message);

// `when` is auto, always or never. Auto follows the terminal and NO_COLOR.
bool wants_colour(std::string_view when);

// Makes a closed pipe or a file size limit an error of write(), instead of the program's silent end.
void survive_failed_writes();
// Whether standard output has refused some text. Safe to call from any thread.
bool output_has_failed();

// Flushes standard output. Returns `status`, or exit_trouble when some of the report could not be written.
int finish_output(int status);

}  // namespace sbatchlint::cli
