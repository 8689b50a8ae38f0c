#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "linter/app/cli/workshop/disk.h"
#include "linter/grade/grade.h"
#include "linter/grade/workspace_files.h"

// Finding and grading a learner's work. Whatever is wrong with it ends as a grade of 0 that gives the reason.
namespace sbatchlint::cli {

using grade::work_name;

// The error follows the word "Found". It reads no pipe or device, other than our own standard input or descriptors.
Result<std::string> read_work(const std::string& path);

grade::Grade grade_text(const grade::Exercise& exercise, const std::string& path, Result<std::string> text);
grade::Grade grade_file(const grade::Exercise& exercise, const std::string& path);

// A folder that a learner handed in. It is listed once, however many exercises are looked for in it.
class Submission {
 public:
  explicit Submission(fs::path folder);

  // The work is NAME/job.sh or NAME.sh, here or one folder deeper. When the folder is handed in for this exercise
  // `alone`, it may also be job.sh, or the only job script.
  grade::Grade grade_for(const grade::Exercise& exercise, bool alone) const;

 private:
  std::vector<fs::path> candidates(const std::string& exercise, bool alone) const;
  Result<fs::path> find_work(const std::string& exercise, bool alone) const;

  fs::path folder_;
  Result<std::vector<fs::path>> entries_;
  std::vector<fs::path> deeper_;  // what the entries hold
};

}  // namespace sbatchlint::cli
