#include "linter/cluster/place.h"

#include <algorithm>

#include "linter/cluster/solver/caps.h"
#include "linter/cluster/solver/cards.h"
#include "linter/cluster/solver/clash.h"
#include "linter/cluster/solver/cost.h"
#include "linter/cluster/solver/effective.h"

namespace sbatchlint::cluster {
namespace {

// Slurm takes no more components than this.
constexpr std::size_t most_components = 128;

Placement place_anywhere(const Request& request, const Catalogue& catalogue) {
  return {.gpus = cards_spelt(request, catalogue), .gpu_choice = gpu_choice_of(request)};
}

Placement place_on(const Cluster& cluster, const Request& request) {
  Target target = resolve_target(request, cluster);
  Placement placement{.gpu_choice = gpu_choice_of(request),
                      .subcluster = target.subcluster,
                      .partitions = target.partitions,
                      .groups = std::vector<GroupFit>(cluster.node_groups.size()),
                      .misfits = std::move(target.unknown_names)};
  if (!target.partitions.empty()) {
    Verdict verdict = judge(target.request, target.partitions, cluster);
    placement.groups = std::move(verdict.groups);
    if (verdict.misfit) {
      std::ranges::move(explain_misfits(target.request, target.partitions, cluster),
                        std::back_inserter(placement.misfits));
    }
  }
  if (placement.may_run()) {
    placement.gpus = cards_on(placement.groups, target, cluster);
    placement.most_cost = most_cost_of(target, cluster);
  }
  placement.advice = advice_within_caps(request, placement, cluster);
  return placement;
}

}  // namespace

std::vector<Placement> place(const Header& header, const Cluster* cluster, const Catalogue& catalogue) {
  const bool on_slurm = cluster && cluster->scheduler == Scheduler::slurm && header.scheduler != Scheduler::lsf;
  // A script with no directives may be meant for a command line that says the rest.
  const bool judged = on_slurm && header.scheduler == Scheduler::slurm && header.components.size() <= most_components;
  std::vector<Placement> placements;
  placements.reserve(header.components.size());
  for (const Request& request : header.components) {
    placements.push_back(judged ? place_on(*cluster, request) : place_anywhere(request, catalogue));
    placements.back().effective = effective_request(request, on_slurm ? cluster : nullptr);
    if (cluster) placements.back().groups.resize(cluster->node_groups.size());
  }
  return placements;
}

}  // namespace sbatchlint::cluster
