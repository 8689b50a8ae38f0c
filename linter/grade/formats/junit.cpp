#include <algorithm>

#include "linter/base/utf8.h"
#include "linter/grade/formats/formats.h"

namespace sbatchlint::grade {
namespace {

// XML cannot hold control characters, U+FFFE or U+FFFF, even as references.
std::string xml_text(std::string_view raw) {
  const std::string shown = printable(raw);
  std::string text;
  for (std::string_view rest = shown; !rest.empty();) {
    const auto [code, size] = first_character(rest);
    switch (code) {
      case '&': text += "&amp;"; break;
      case '<': text += "&lt;"; break;
      case '>': text += "&gt;"; break;
      case '"': text += "&quot;"; break;
      case 0xFFFE:
      case 0xFFFF: text += "\uFFFD"; break;
      default: text += rest.substr(0, size);
    }
    rest.remove_prefix(size);
  }
  return text;
}

std::string test_case(const CheckResult& result, const Exercise& exercise) {
  const std::string opening =
      strf(R"(    <testcase name="{}" classname="{}")", xml_text(result.check->name), xml_text(exercise.name));
  if (result.status == Status::passed) return opening + "/>\n";
  return strf("{}>\n      <{} message=\"{}\"/>\n    </testcase>\n", opening,
              result.status == Status::failed ? "failure" : "skipped", xml_text(result.feedback));
}

std::string test_suite(const Grade& grade, const Exercise& exercise) {
  const auto count = [&](Status status) { return std::ranges::count(grade.checks, status, &CheckResult::status); };
  std::string text = strf("  <testsuite name=\"{}\" tests=\"{}\" failures=\"{}\" errors=\"0\" skipped=\"{}\">\n",
                          xml_text(grade.path), grade.checks.size(), count(Status::failed), count(Status::skipped));
  for (const CheckResult& result : grade.checks) text += test_case(result, exercise);
  if (!grade.note.empty()) text += strf("    <system-out>{}</system-out>\n", xml_text(grade.note));
  return text + "  </testsuite>\n";
}

}  // namespace

std::string as_junit(const Report& report) {
  std::string text =
      strf("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"{}\">\n", xml_text(report.exercise.name));
  for (const Grade& grade : report.grades) text += test_suite(grade, report.exercise);
  return text + "</testsuites>\n";
}

}  // namespace sbatchlint::grade
