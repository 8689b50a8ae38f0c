#include "tests/support/harness.h"

namespace sbatchlint::test {
namespace {

std::string rules_left_in(const std::string& lines) {
  std::vector<std::string> names;
  for (const Finding& finding : lint("#!/bin/bash\n" + lines)) names.emplace_back(finding.rule);
  return join(names, " ");
}

}  // namespace

TEST_CASE("suppression: a comment covers the next line, or the one that it trails") {
  CHECK(rules_left_in("# sbatchlint: disable=memory-unit\n# a tiny job\n\n#SBATCH --mem=32\n").empty());
  CHECK(rules_left_in("#SBATCH --mem=32 # sbatchlint: disable=memory\n").empty());
  CHECK(rules_left_in("# sbatchlint: disable=memory-unit, time-format\n#SBATCH --mem=32 -t 24:00\n").empty());
  CHECK(rules_left_in("#SBATCH --mem=1G\n# sbatchlint: disable=sizing\njava \\\n  -Xmx8g A\n").empty());
  CHECK(rules_left_in("# sbatchlint: disable=memory-unit\n#SBATCH -t 5\n#SBATCH --mem=32\n") ==
        "unused-suppression memory-unit");
}

TEST_CASE("suppression: disable-file covers the whole script from anywhere") {
  CHECK(rules_left_in("#SBATCH --mem=32\nhostname\n# sbatchlint: disable-file=memory-unit\n").empty());
  CHECK(rules_left_in("#SBATCH --mem=32G\n# sbatchlint: disable-file=memory-unit\n") == "unused-suppression");
}

TEST_CASE("suppression: a misspelt rule is reported and silences nothing") {
  const auto findings = lint("#!/bin/bash\n# sbatchlint: disable=memory-units\n#SBATCH --mem=32\n");
  REQUIRE(findings.size() == 2);
  CHECK(has(findings[0].message, "did you mean memory-unit?"));
  CHECK(rules_left_in("# sbatchlint: disable\n#SBATCH -t 5\n") == "bad-comment");
}

}  // namespace sbatchlint::test
