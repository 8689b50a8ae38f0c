#pragma once

#include <string>
#include <vector>

#include "linter/grade/grade.h"

namespace sbatchlint::grade {

struct Student {
  std::string name;
  std::vector<Grade> grades;  // one for each exercise of the gradebook
};

struct Gradebook {
  std::vector<const Exercise*> exercises;
  std::vector<Student> students;
};

std::string gradebook_as_csv(const Gradebook& book);
std::string gradebook_as_json(const Gradebook& book);

// For a terminal: how much was handed in, and the checks that most students failed.
std::string gradebook_summary(const Gradebook& book);

}  // namespace sbatchlint::grade
