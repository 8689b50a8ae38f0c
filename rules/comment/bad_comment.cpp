#include "linter/model/rule.h"

namespace sbatchlint::rules::bad_comment {
namespace {

void check(const Job& job, Findings& out) {
  static const std::vector<std::string> keys = {"cluster", "gpu-memory", "disable", "disable-file"};
  for (const Annotation& annotation : job.annotations) {
    if (!contains(keys, annotation.key)) {
      out.add(annotation.span, "sbatchlint has no setting \"{}\"{}", annotation.key, did_you_mean(annotation.key, keys))
          .advise("write {}, followed by = and a value", list_in_words(keys, "or"));
    } else if (annotation.key == "gpu-memory" && parse_size(annotation.value) <= 0) {
      out.add(annotation.span, "\"{}\" is not a size, so GPU memory was not checked", annotation.value)
          .advise("give a number with its unit, such as gpu-memory=60G");
    }
  }
}

}  // namespace

extern const Rule rule{
    .name = "bad-comment", .severity = Severity::warning, .outcome = Outcome::ignored, .check = check};

}  // namespace sbatchlint::rules::bad_comment
