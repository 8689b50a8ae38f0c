#include "linter/base/source.h"
#include "linter/base/toml.h"
#include "linter/base/utf8.h"
#include "tests/support/harness.h"

namespace sbatchlint::test {

TEST_CASE("base: a column counts characters, and a stray byte as one") {
  const Source source("job.sh", "a\ngr\xC3\xB6\xDF x\n");
  CHECK(source.line_count() == 2);
  CHECK(source.position(8).line == 2);
  CHECK(source.position(8).column == 6);
}

TEST_CASE("base: printable text holds nothing that a terminal obeys") {
  CHECK(printable("\x1b[2J\r\xC2\x9B\x9B") == "^[[2J^M<U+009B>\uFFFD");
  CHECK(display_width("日本e\u0301") == 5);
}

TEST_CASE("base: sizes and times") {
  CHECK(parse_size("1.5 GiB") == 1536);
  CHECK(parse_size("60gb") == 60 * gib);
  CHECK_FALSE(parse_size("60"));
  CHECK_FALSE(parse_size("G"));
  CHECK(size_in_words(1536) == "1.5 GB");
  CHECK(size_as_option(2500) == "2500M");
  CHECK(time_in_words(1530) == "1 day 1 hour 30 minutes");
  CHECK(time_as_option(1530) == "1-01:30:00");
}

TEST_CASE("base: the nearest name is offered only when it is near") {
  CHECK(nearest_name("partiton", {"priority", "partition"}) == "partition");
  CHECK(nearest_name("tiem", {"time", "tmp"}) == "time");
  CHECK_FALSE(nearest_name("walltime", {"nodes", "wait"}));
}

TEST_CASE("base: a TOML reader names the line of a wrong type and of an unknown key") {
  const auto table = parse_toml("\xEF\xBB\xBFnodes = \"two\"\r\nmemroy = 4\r\n");
  REQUIRE(table);
  std::vector<Error> errors;
  {
    TomlReader reader(*table, errors);
    CHECK_FALSE(reader.count("nodes"));
    CHECK_FALSE(reader.size("memory"));
  }
  REQUIRE(errors.size() == 2);
  CHECK(errors[0].in_file("a.toml") == "a.toml:1: nodes must be a whole number");
  CHECK(errors[1].in_file("a.toml") == "a.toml:2: unknown key \"memroy\"; did you mean memory?");
}

}  // namespace sbatchlint::test
