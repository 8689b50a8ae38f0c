#include "linter/base/hostlist.h"

#include "tests/support/harness.h"

namespace sbatchlint::test {
namespace {

HostList hosts(std::string_view text) {
  const auto list = HostList::parse(text);
  REQUIRE(list);
  return *list;
}

TEST_CASE("hostlist counts and compacts") {
  CHECK(hosts("").empty());
  CHECK(hosts("n[1-999999999]").count() == 999999999);
  CHECK(hosts("n3,n1 n2,,n2,login").text() == "login,n[1-3]");
  CHECK(hosts("n[08-101]").text() == "n[08-101]");
  CHECK(hosts("n,n1,n01").count() == 3);
  CHECK(hosts("r[1-2]n[1-4,7]").text() == "r1n[1-4,7],r2n[1-4,7]");
  CHECK(hosts("n[1-2]-ib").text() == "n[1-2]-ib");
  CHECK(hosts("n[1-2]-ib0") == hosts("n1-ib0,n2-ib0"));
  CHECK(hosts("n1[0-5]") == hosts("n[10-15]"));
}

TEST_CASE("hostlist padding and letter case are part of a name") {
  CHECK(hosts("a[001-012]").contains("a007"));
  CHECK_FALSE(hosts("a[001-012]").contains("a7"));
  CHECK_FALSE(hosts("a[001-012]").contains("A007"));
  CHECK_FALSE(hosts("a[001-012]").contains("a013"));
}

TEST_CASE("hostlist set operations") {
  CHECK(hosts("n[1-20],m1").without(hosts("n[3-4,9-11,20-30]")).text() == "m1,n[1-2,5-8,12-19]");
  CHECK(hosts("n[1-20],m1").intersection(hosts("n[9-11,20-30],m2")).text() == "n[9-11,20]");
  CHECK(hosts("n[1-5]").united_with(hosts("n[6-12]")).text() == "n[1-12]");
}

TEST_CASE("hostlist refuses what is malformed or boundless") {
  for (const char* text : {"n[1-", "n1]", "n[]", "n[4-1]", "n[a-c]", "n[1-2-3]", "n[1,]", "n[[1]]",
                           "n[1-99999999999999999999]", "r[1-999999999]n[1-2]"}) {
    INFO(text);
    CHECK_FALSE(HostList::parse(text));
  }
}

}  // namespace
}  // namespace sbatchlint::test
