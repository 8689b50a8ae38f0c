#pragma once

#include <vector>

#include "linter/cluster/solver/target.h"

namespace sbatchlint::cluster {

// The cards of the node groups that the job may use. Empty when what is unknown could narrow them.
std::vector<GpuType> cards_on(const std::vector<GroupFit>& groups, const Target& target, const Cluster& cluster);
// The models that the requested types may stand for on any cluster.
std::vector<GpuType> cards_spelt(const Request& request, const Catalogue& catalogue);

Span gpu_choice_of(const Request& request);

// Under LSF, a selected resource such as -R a100 may name the card.
std::vector<GpuType> cards_selected(const Request& request, const Catalogue& catalogue);
// Applies a selected card that the nodes did not settle, and gmodel, whose names a profile need not list.
void narrow_lsf_cards(std::vector<GpuType>& cards, const Request& request, const Cluster& cluster,
                      const Catalogue& catalogue);

}  // namespace sbatchlint::cluster
