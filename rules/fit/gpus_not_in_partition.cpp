#include "rules/fit/misfit.h"

namespace sbatchlint::rules::gpus_not_in_partition {
namespace {

using namespace fit;

std::string advice_for(const Cluster& cluster) {
  std::vector<std::string> names;
  for (const NodeGroup& group : cluster.node_groups) {
    for (const NodeResource& resource : group.resources) {
      if (resource.name != "gpu") continue;
      for (const std::size_t index : group.partitions) add_unique(names, cluster.partitions[index].name);
    }
  }
  if (names.empty()) return "remove the request: this cluster has no GPUs";
  return "set --partition to one with GPUs: " + list_in_words(names, "or");
}

void check(const Job& job, Findings& out) {
  for (const Case& at : cases_of(job, {Kind::no_gpus})) {
    report(out, at, strf("the job asks for GPUs, but no node {} has any", nodes_in_words(at)),
           advice_for(*job.cluster));
  }
}

}  // namespace

extern const Rule rule{
    .name = "gpus-not-in-partition", .severity = Severity::error, .outcome = Outcome::rejected, .check = check};

}  // namespace sbatchlint::rules::gpus_not_in_partition
