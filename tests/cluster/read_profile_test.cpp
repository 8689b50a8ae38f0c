#include "linter/cluster/read_profile.h"

#include "tests/support/harness.h"

namespace sbatchlint::test {
namespace {

const std::string profile_start = "format = 1\nname = 'campus'\n";

std::string profile_mistakes(const std::string& text) {
  const auto result = cluster::read_profile(text, catalogue());
  std::vector<std::string> lines;
  for (const Error& error : result.error()) lines.push_back(strf("{}: {}", error.line, error.message));
  return join(lines, "\n");
}

TEST_CASE("cluster profile of Sagehen leaves unpublished facts unknown") {
  const Cluster& sagehen = cluster_from("sagehen");
  CHECK(sagehen.partitions.at(0).max_time == 720 * 60);
  CHECK_FALSE(sagehen.partitions.at(2).max_time);
  CHECK(sagehen.node_groups.at(0).count == 12);
  CHECK_FALSE(sagehen.node_groups.at(2).resources.at(0).count);
  CHECK(sagehen.gpu_types.at(2).model->compute_capability == Release{12, 0});
  CHECK(sagehen.gpu_types.at(2).reported.covers("name"));
  CHECK_FALSE(sagehen.features_complete);
}

TEST_CASE("cluster profile in the manual is valid, however it is saved") {
  const std::string manual = project_file("docs/profiles.md");
  const std::size_t start = manual.find("format = 1");
  const std::string example = manual.substr(start, manual.find("```", start) - start);
  std::string windows = "\xEF\xBB\xBF";
  for (const std::string_view line : split_lines(example)) windows += strf("{}\r\n", line);
  CHECK(cluster_from(example).gpu_types.at(0).total == 16);
  CHECK(profile_mistakes(windows).empty());
}

TEST_CASE("cluster profile with nothing but a name claims nothing") {
  CHECK_FALSE(cluster_from(profile_start).partitions_complete);
  CHECK_FALSE(cluster_from(profile_start).features_complete);
}

TEST_CASE("cluster profile with sub-clusters and two cards of one type") {
  const Cluster& site = cluster_from(profile_start + R"(
default_memory_per_cpu = 4000
subcluster = { gpu = {}, smp = { max_array_size = 500 } }
partition."gpu/preempt" = { default_memory_per_node = "8G" }
partition."smp/preempt" = {}
gpu.small = { name = "a100", model = "A100 SXM4 40GB" }
gpu.large = { name = "a100", model = "A100 SXM4 80GB" }
gpu_aliases.40gb = ["small", "large"]
nodes = [{ count = 3, partitions = "gpu/*", gres = "gpu:?:8", card = "small" },
         { count = 2, partitions = "gpu/preempt", gres = "gpu:8,disk:2K", card = "large" }]
)");
  CHECK_FALSE(site.partitions.at(0).settings.default_memory_per_cpu);
  CHECK(site.partitions.at(1).settings.default_memory_per_cpu == 4000);
  CHECK(site.node_groups.at(0).partitions == PartitionScope{0});
  CHECK_FALSE(site.node_groups.at(0).resources.at(0).type);
  CHECK(site.node_groups.at(1).resources.at(0).type == "");
  CHECK(site.node_groups.at(1).resources.at(1).count == 2048);
  CHECK(site.gpu_types.at(0).total == 24);
  CHECK(site.gpu_aliases.at(0).cards.size() == 2);
}

TEST_CASE("cluster profile mistakes name their line") {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"[partition.a]\nmax_tme = '1:00:00'", "4: unknown key \"max_tme\"; did you mean max_time?"},
      {"[partition.a]\nmax_time = '12:00'", "4: max_time must be a time"},
      {"[partition.a]\nreported = ['max_time']", "4: reported names \"max_time\""},
      {"[partition.a]\ndefault = true\n[partition.b]\ndefault = true", "6: a is already the default"},
      {"[[partition]]\nname = 'a'", "3: each partition needs a heading"},
      {"[partition.'x/a']", "3: there is no [subcluster.x] table"},
      {"[partition.gpu]\n[[nodes]]\npartitions = ['gpus']", "5: there is no [partition.gpus] table; did you mean gpu?"},
      {"[[nodes]]\nnames = 'n[1-4]'\ncount = 5", "5: count is 5, but names lists 4 nodes"},
      {"[[nodes]]\nnames = 'n[1-4]'\n[[nodes]]\nnames = 'n[4-8]'",
       "6: an earlier [[nodes]] table already describes n4"},
      {"[[nodes]]\ngres = 'gpu:a100:two'", "4: \"gpu:a100:two\" must be"},
      {"[[nodes]]\ngres = 'gpu:a100:2'\n[gpu.a10]", "5: no [[nodes]] table has the GPU \"a10\""},
      {"[gpu.a]\nmodel = 'a100'", "4: unknown GPU model \"a100\"; write \"A100"},
      {"[[limits]]\nqos = 'long'", "4: there is no [qos.long] table"},
      {"[[required]]\noption = '-A'", "4: option must be a full name"},
      {"slurm_version = 23.02", "3: slurm_version must be a version in quotes"},
      {"[advice]\nrequest = '--gpus={n}'", "4: \"--gpus={n}\" may hold only"},
  };
  for (const auto& [text, expected] : cases) {
    CHECK(profile_mistakes(profile_start + text).substr(0, expected.size()) == expected);
  }
}

TEST_CASE("cluster profile of a newer format gets one error") {
  CHECK(profile_mistakes("format = 2\nnovelty = 1") ==
        "1: this profile has format 2, and this sbatchlint reads up to format 1: update sbatchlint");
  CHECK(has(profile_mistakes("name = 'campus'"), "must begin with format = 1"));
}

}  // namespace
}  // namespace sbatchlint::test
