#pragma once

#include <string>
#include <vector>

// `grade` and `exercise`, each with its arguments as typed. They return the exit status.
namespace sbatchlint::cli {

struct GradeArguments {
  std::vector<std::string> words;  // an exercise and then paths; with --all, exercises alone
  std::string class_folder;        // --all
  std::string exercises_folder;
  std::string check;
  std::string format;  // empty chooses
  std::string colour = "auto";
  unsigned jobs = 0;  // 0 chooses
};

int grade_work(const GradeArguments& arguments);

struct ExerciseArguments {
  std::string name;
  std::string folder;  // of `init`
  std::string exercises_folder;
  std::vector<std::string> folders;  // of `check`
  std::string output;
};

int init_workspace(const ExerciseArguments& arguments);
int list_exercises(const ExerciseArguments& arguments);
int show_hints(const ExerciseArguments& arguments);
int reset_exercise(const ExerciseArguments& arguments);
int show_solution(const ExerciseArguments& arguments);
int watch_workspace(const ExerciseArguments& arguments);
int check_exercises(const ExerciseArguments& arguments);
int write_autograder(const ExerciseArguments& arguments);

}  // namespace sbatchlint::cli
