#pragma once

#include <optional>
#include <string>

#include "linter/app/cli/commands.h"
#include "linter/app/cli/folders.h"
#include "linter/app/cli/settings.h"
#include "linter/engine/analyse.h"
#include "linter/report/report.h"

namespace sbatchlint::cli {

// What one run of `lint` or `show` does with each file.
struct Plan {
  const CheckArguments& arguments;
  const report::Format* format = nullptr;
  report::Style style;
  Context context;  // all but what depends on the file
  ScriptSettings settings;
  std::optional<Fix::Safety> boldest_fix;  // absent when nothing is to be fixed
};

struct FileResult {
  std::string output;        // the file's part of the report, or its diff
  std::string fixed_script;  // of standard input, which cannot be rewritten
  std::string problem;
  std::string notice;  // unlike a problem, it leaves the exit status alone
  report::Totals totals;
};

// Safe to call from several threads.
FileResult check_file(const Input& input, const Plan& plan, const SettingsFinder& settings);

}  // namespace sbatchlint::cli
