#include "rules/fit/misfit.h"

namespace sbatchlint::rules::unknown_node {
namespace {

using namespace fit;

std::string advice_for(const Cluster& cluster) {
  constexpr std::size_t most_lists = 8;
  if (cluster.node_groups.size() > most_lists) return "take the names, with their leading zeros, from `sinfo -N`";
  std::vector<std::string> lists;
  lists.reserve(cluster.node_groups.size());
  for (const NodeGroup& group : cluster.node_groups) lists.push_back(group.names);
  return "the nodes are " + list_in_words(lists, "and");
}

void check(const Job& job, Findings& out) {
  for (const Case& at : cases_of(job, {Kind::unknown_node})) {
    report(out, at, strf("this cluster has no node named {}", at.obstacle.name), advice_for(*job.cluster));
  }
}

}  // namespace

extern const Rule rule{
    .name = "unknown-node", .severity = Severity::error, .outcome = Outcome::rejected, .check = check};

}  // namespace sbatchlint::rules::unknown_node
