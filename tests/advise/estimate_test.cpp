#include "linter/advise/estimate.h"

#include "tests/support/harness.h"

namespace sbatchlint::test {

// The measurements of docs/advise.md, in GB.
TEST_CASE("advise estimates a range that holds most published measurements") {
  const std::vector<std::pair<advise::Workload, double>> published{
      {{"7B", "inference"}, 16.99},
      {{"7B", "inference", "int4"}, 8.21},
      {{"72B", "inference"}, 144.69},
      {{.parameters = "1.8B", .task = "train", .sequence_length = 1024}, 43.5},
      {{"7B", "lora"}, 23.8},
      {{"7B", "qlora"}, 13.9},
      {{"72B", "qlora"}, 64.1},
      {{.parameters = "3B", .task = "train", .batch = 2, .sequence_length = 4096}, 60.0},
      {{.parameters = "3B", .task = "train", .batch = 2, .sequence_length = 4096, .checkpointing = true}, 24.9},
      {{.parameters = "8B", .task = "qlora", .batch = 2}, 7.4}};
  int held = 0;
  for (const auto& [workload, gigabytes] : published) {
    const auto estimate = advise::estimate_memory(workload);
    REQUIRE(estimate);
    const auto measured = static_cast<MiB>(gigabytes * gib);
    CHECK(estimate->high <= 2 * estimate->low);
    CHECK(measured <= estimate->high);
    held += estimate->low <= measured ? 1 : 0;
  }
  CHECK(held >= 8);
}

TEST_CASE("advise refuses a workload that makes no sense") {
  for (const char* count : {"", "7", "B", "-7B", "7G", "1e99B", "nanB"})
    CHECK(!advise::estimate_memory({count, "lora"}));
  CHECK(!advise::estimate_memory({"7B", "serve"}));
  CHECK(!advise::estimate_memory({"7B", "train", "int4"}));
  CHECK(!advise::estimate_memory({.parameters = "7B", .task = "lora", .batch = 0}));
  CHECK(advise::estimate_memory({"7000m", "LoRA"})->high == advise::estimate_memory({"7B", "lora"})->high);
}

}  // namespace sbatchlint::test
