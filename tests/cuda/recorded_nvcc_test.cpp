#include <algorithm>
#include <nlohmann/json.hpp>

#include "linter/base/format.h"
#include "tests/cuda/findings.h"
#include "tests/support/harness.h"

namespace sbatchlint::test {

TEST_CASE("cuda: verdicts and images are those recorded from nvcc") {
  using Names = std::vector<std::string>;
  const std::string cases = project_file("tests/data/cuda/cases.jsonl");
  REQUIRE_FALSE(cases.empty());
  for (const std::string_view line : split_words(cases, "\n")) {
    const auto recorded = nlohmann::json::parse(line);
    const std::string script = strf("#!/bin/bash\n#SBATCH --time=00:10:00\nmodule load cuda/{}\n{}\n",
                                    recorded["toolkit"].get<std::string>(), recorded["command"].get<std::string>());
    INFO(script);
    const bool refused = recorded["verdict"] == "reject";
    CHECK((std::ranges::count(lint(script), Severity::error, &Finding::severity) > 0) == refused);
    if (refused) continue;
    const Job job = analyse(script);
    REQUIRE(job.cuda.builds.size() == 1);
    CHECK(job.cuda.builds[0].sass_names() == recorded["sass"].get<Names>());
    CHECK(job.cuda.builds[0].ptx_names() == recorded["ptx"].get<Names>());
  }
}

TEST_CASE("cuda: what runs on an H200 is what scripts/try-targets recorded there") {
  const std::string table = project_file("tests/data/cuda/runs-on-h200.tsv");
  const auto rows = split_lines(table);
  REQUIRE(rows.size() == 31);
  for (const std::string_view row : std::span(rows).subspan(1)) {
    const auto cells = split(row, '\t');
    INFO(row);
    const std::string body = strf("module load cuda/13.0\nnvcc {} -o kernel kernel.cu\n./kernel", cells[0]);
    const std::string found = cuda_findings("gpu:h200:1", body, "none");
    CHECK(has(found, "cuda-arch-mismatch") == (cells[1] != "runs"));
    CHECK(has(found, "error") == (cells[1] != "runs"));
  }
}

}  // namespace sbatchlint::test
