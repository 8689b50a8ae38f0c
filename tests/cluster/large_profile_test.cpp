#include "linter/base/limits.h"
#include "linter/cluster/bounds.h"
#include "linter/cluster/host_lists.h"
#include "linter/cluster/read_profile.h"
#include "tests/cluster/invented.h"
#include "tests/support/harness.h"

namespace sbatchlint::test::large_profile {
namespace {

using invented::numbered;

const std::string start = "format = 1\nname = 'campus'\n";

std::vector<Error> mistakes_in(const std::string& text) {
  return cluster::read_profile(start + text, catalogue()).error();
}

void is_refused(const std::string& text, std::string_view reason) {
  const std::vector<Error> mistakes = mistakes_in(text);
  INFO(reason);
  REQUIRE(mistakes.size() == 1);
  INFO(mistakes.front().message);
  CHECK(has(mistakes.front().message, reason));
}

TEST_CASE("cluster profile past a bound is refused with one message") {
  using namespace cluster;
  const std::string long_name(longest_name + 1, 'x');
  is_refused(std::string(largest_toml, '\n'), "larger than 4 MiB");
  is_refused(numbered("[[nodes]]\n", most_tables + 1), "nodes has 20001 entries; the most is 20000");
  is_refused(numbered("k@.a = 1\n", 80'001), "more than 80000 dots");
  is_refused(numbered("key@ = 1\n", most_list_items), "has 1002 entries; the most is 1000");
  is_refused("notes = [" + numbered("'',", most_list_items + 1) + "]", "notes has 1001 entries");
  is_refused("[[nodes]]\nfeatures = '" + numbered("f@,", most_list_items + 1) + "'", "features has 1001 entries");
  is_refused("[partition." + long_name + "]", "a name is longer than 255 bytes");
  is_refused("advice.request = '" + long_name + "'", "request is longer than 255 bytes");
  is_refused("[[retired]]\nuse = '" + long_name + "'", "use is longer than 255 bytes");
  is_refused(numbered("[partition.p@]\n", 500) + numbered("[[nodes]]\n", 500), "more than 200000 links");
  is_refused("[[nodes]]\nnames = 'rack[1-999999999]n[1-2]'", "more than 100000 separate nodes or ranges");
  is_refused("[[nodes]]\ncpus = 9223372036854775807", "cpus is too large");
}

TEST_CASE("cluster profile cannot include a file") {
  is_refused("include = 'campus.toml'", "a profile cannot include other files");
}

TEST_CASE("cluster profile that is all mistakes lists only the first") {
  const std::vector<Error> mistakes = mistakes_in(numbered("[[nodes]]\ncpu = 1\n", 1000));
  CHECK(mistakes.size() == cluster::most_mistakes + 1);
  CHECK(mistakes.back().message == "stopped after 100 mistakes");
}

TEST_CASE("cluster profile names a repeated node among many groups") {
  const auto mistakes = mistakes_in(numbered("[[nodes]]\nnames = 'r@n[1-4]'\n", 50) + "[[nodes]]\nnames = 'r7n4,r7n5'");
  REQUIRE(mistakes.size() == 1);
  CHECK(mistakes.front().in_file("") == ":104: an earlier [[nodes]] table already describes r7n4");
  CHECK(mistakes_in(numbered("[subcluster.c@]\n[partition.'c@/p']\n[[nodes]]\nnames = 'n1'\npartitions = 'c@/*'\n", 2))
            .empty());
}

TEST_CASE("cluster host ranges are counted without being made") {
  CHECK(cluster::host_ranges_in("") == 0);
  CHECK(cluster::host_ranges_in("login a[01-40,50], b[1-100]") == 6);
  CHECK(cluster::host_ranges_in("rack[1-8]n[01-40]") == 8);
  CHECK(cluster::host_ranges_in("n[1-8]-ib0") == 8);
  CHECK(cluster::host_ranges_in("a[1,1,1]b[2,2]") == 6);
}

TEST_CASE("cluster with a billion nodes and huge counts is placed on") {
  const Setup setup{.cluster = start + R"(
partition.all.default = true
nodes = [{ names = "n[1-999999999]", cpus = 1099511627776, gres = "gpu:x:999999999P" },
         { names = "m[1-999999999999999999]", cpus = 4 }]
)"};
  const auto findings_for = [&](std::string_view options) {
    return describe(lint(strf("#!/bin/bash\n#SBATCH {}\nsrun ./program\n", options), setup));
  };
  CHECK(has(findings_for("-w n[1-999999999]"), "one range can name at most 65536 hosts"));
  CHECK_FALSE(has(findings_for("-w n[1-65536]"), "error"));
  CHECK(has(findings_for("-w n[999999999-1000000000]"), "no node named n1000000000"));
  CHECK(has(findings_for("-w m[1-65536] -c 8"), "too-many-cpus"));
}

TEST_CASE("cluster of many groups and partitions gives exact and short findings") {
  const Setup setup{
      .cluster = start + "partition.cpu.default = true\n" + numbered("[partition.p@]\n", 300) +
                 "[partition.wide]\n[[nodes]]\nnames = 'c1'\npartitions = 'cpu'\ncpus = 8\n" +
                 numbered("[[nodes]]\nnames = 'g@'\npartitions = ['p@', 'wide']\ncpus = 1@\ngres = 'gpu:4'\n", 300)};
  // The two largest nodes have 1,299 and 1,298 CPUs, so the second node needs 1,291.
  const Job job = analyse("#!/bin/bash\n#SBATCH -p wide -N 2 -n 2590\n", setup);
  CHECK(job.placement().groups.at(1 + 291).fit == Fit::fits);
  CHECK(job.placement().groups.at(1 + 290).fit == Fit::does_not_fit);
  const Finding finding = RuleTester("gpus-not-in-partition", setup).reports("#SBATCH --gpus-per-node=5");
  CHECK(has(finding.help, "or one of 286 others"));
}

}  // namespace
}  // namespace sbatchlint::test::large_profile
