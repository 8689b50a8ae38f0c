#include "linter/report/snippet.h"

#include "tests/support/harness.h"

namespace sbatchlint::test {
namespace {

std::string snippet_marking(const std::string& text, std::string_view word) {
  const std::size_t at = text.find(word);
  return report::draw_snippet(Source("job.sh", text), {.span = {at, at + word.size()}, .label = "here"}, false).text;
}

}  // namespace

TEST_CASE("report: carets line up under tabs and wide characters") {
  CHECK(snippet_marking("\techo 日本 bad\r\n", "bad") ==
        "   |\n"
        " 1 |     echo 日本 bad\n"
        "   |               ^^^ here\n");
}

TEST_CASE("report: a very long line is cut around the mark") {
  const std::string snippet = snippet_marking(std::string(5000, 'a') + "bad" + std::string(5000, 'z'), "bad");
  const auto lines = split_lines(snippet);
  REQUIRE(lines.size() == 3);
  CHECK(lines[1].size() < 200);
  CHECK(lines[1].find("bad") == lines[2].find("^^^"));
}

}  // namespace sbatchlint::test
