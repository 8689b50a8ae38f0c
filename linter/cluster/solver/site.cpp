#include "linter/cluster/solver/site.h"

#include "linter/base/text.h"

namespace sbatchlint::cluster {
namespace {

constexpr Release oldest_release{22, 5};
constexpr Release node_list_release{23, 2};
constexpr Release newest_release{26, 5};

// A change that was observed in the newest release, and that no change log dates, counts from that release.
Behaviour behaviour_of(Release release) {
  const bool newest = release >= newest_release;
  return {.picks_from_node_list = release >= node_list_release,
          .assumes_one_node = newest,
          .limits_implied_nodes = newest,
          .rounds_added_cpus = newest,
          .skips_job_gpus_on_one_node = newest,
          .charges_whole_cores = release < node_list_release};
}

}  // namespace

std::vector<Behaviour> behaviours_of(std::optional<Release> release) {
  if (release) return {behaviour_of(*release)};
  return {behaviour_of(newest_release), behaviour_of(node_list_release), behaviour_of(oldest_release)};
}

bool is_in(const NodeGroup& group, const Partition& partition, const Cluster& cluster) {
  return contains(group.partitions, static_cast<std::size_t>(&partition - cluster.partitions.data()));
}

}  // namespace sbatchlint::cluster
