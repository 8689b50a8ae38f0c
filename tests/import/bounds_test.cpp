#include "linter/cluster/bounds.h"

#include "linter/cluster/import/import_profile.h"
#include "tests/cluster/invented.h"
#include "tests/support/harness.h"

namespace sbatchlint::test::import_bounds {
namespace {

using namespace cluster;
using invented::numbered;
using Files = std::vector<ImportFile>;

void is_refused(const std::string& text, std::string_view reason, const IncludeReader& read_include = {}) {
  const auto profile = import_profile({{"in", text}}, {.read_include = read_include}, catalogue());
  INFO("expected: " << reason << "\nfound: " << profile.error().message);
  CHECK(has(profile.error().message, reason));
}

TEST_CASE("import: a huge list of nodes is refused wherever it stands") {
  for (const std::string_view list : {"n[1-999999999]", "r[1-999999]n[1-999999]"}) {
    const std::string_view reason = "the input names too many nodes; the most is 100000";
    is_refused(strf("NodeName={}", list), reason);
    is_refused(strf("PartitionName=p Nodes={}", list), reason);
    is_refused(strf("NodeSet=s Nodes={}\nPartitionName=p Nodes=s", list), reason);
    is_refused(strf("NodeName={} CPUTot=4 RealMemory=1 TmpDisk=0", list), reason);
    is_refused(strf("PartitionName=p\n   Nodes={}\n   TotalNodes=1", list), reason);
    is_refused(strf("PARTITION NODELIST\np {}", list), reason);
  }
}

TEST_CASE("import: input past a bound is refused") {
  is_refused(std::string(largest_import + 1, '#'), "in takes the input past 20 MiB");
  is_refused(std::string(most_import_lines + 1, '\n'), "in takes the input past 500000 lines");
  is_refused("\n" + std::string(longest_import_line + 1, 'x'), "in:2: this line is longer than 1 MiB");
  is_refused(numbered(std::string(1 << 16, 'x') + "\\\n", 17), "in:1: this line, with those that continue it");
  is_refused("NodeName=n Features=" + numbered("f@,", 1000), "in:1: Features is longer than 4096 bytes");
  is_refused("NodeName=n " + numbered("K@=1 ", most_record_keys), "more than 200 keys");
  is_refused("NodeName=n CPUTot=1 " + numbered("K@=1 ", most_record_keys), "more than 200 keys");
  is_refused("PartitionName=" + std::string(longest_name + 1, 'p'), "name is longer than 255 bytes");
  is_refused("NodeName=n CPUTot=1 Partitions=" + numbered("p@,", most_tables + 1) + " RealMemory=1 TmpDisk=0",
             "more than 20000 partitions");
  is_refused("NodeName=n[1-5000] Features=" + numbered("f@,", 500), "more than 2000000 values");
  is_refused("NodeName=n CPUs=99999999999999999999", "CPUs must be a whole number");
}

TEST_CASE("import: includes come to an end") {
  const auto same_text = [](const std::string& path, const std::string& from) {
    return Files{{from + "/./" + path, "Include a"}};
  };
  is_refused("Include a", "in:1: in includes itself", same_text);
  const auto cycle = [](const std::string& path, const std::string&) {
    return Files{{path, path == "a" ? "Include b" : "Include a # again"}};
  };
  is_refused("Include a", "b:1: a includes itself", cycle);
  const auto chain = [](const std::string& path, const std::string&) { return Files{{path, "Include x" + path}}; };
  is_refused("Include a", "includes nest more than 16 deep", chain);
  const auto fan_out = [](const std::string& path, const std::string&) {
    return Files{{path, path.size() < 10 ? numbered("Include @" + path + "\n", 10) : ""}};
  };
  is_refused("Include a", "more than 2000 files are included", fan_out);
  const auto large = [](const std::string& path, const std::string&) {
    return Files{{path, std::string(most_import_lines, '\n')}};
  };
  is_refused("Include a\n", "in:1: a takes the input past 500000 lines", large);
  is_refused("ClusterName=" + std::string(100, 'c') + "\nInclude " + numbered("%c", 100), "path is longer", chain);
}

}  // namespace
}  // namespace sbatchlint::test::import_bounds
