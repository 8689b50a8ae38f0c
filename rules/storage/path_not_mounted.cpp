#include <algorithm>

#include "linter/model/rule.h"
#include "rules/storage/places.h"

namespace sbatchlint::rules::path_not_mounted {
namespace {

bool is_mounted(const Storage& place, const NodeGroup& group) {
  if (place.mounted == (group.has_gpus() ? Storage::Mounted::cpu_nodes : Storage::Mounted::gpu_nodes)) return false;
  return place.only_with_feature.empty() || contains(group.features, place.only_with_feature);
}

// Of the kinds of node that the job may land on.
struct Reach {
  bool some_have_it = false;
  bool some_lack_it = false;
};

Reach reach_of(const Job& job, const Storage& place) {
  if (place.mounted == Storage::Mounted::cpu_nodes && asks_for_gpus(job.request()) == true) return {false, true};
  Reach reach;
  if (!job.request().complete) return reach;
  const auto& groups = job.placement().groups;
  for (std::size_t i = 0; i < groups.size(); ++i) {
    if (groups[i].fit == Fit::does_not_fit) continue;
    (is_mounted(place, job.cluster->node_groups[i]) ? reach.some_have_it : reach.some_lack_it) = true;
  }
  return reach;
}

std::string nodes_with(const Storage& place) {
  if (!place.only_with_feature.empty()) return strf("nodes with the feature {}", place.only_with_feature);
  return place.mounted == Storage::Mounted::cpu_nodes ? "nodes without GPUs" : "GPU nodes";
}

void check(const Job& job, Findings& out) {
  if (!job.cluster || job.header.directives.empty()) return;
  storage::LazyPathUses paths(job);
  for (const Storage& place : job.cluster->storage) {
    const Reach reach = reach_of(job, place);
    if (!reach.some_lack_it) continue;
    const auto& uses = paths.get();
    const auto use = std::ranges::find_if(uses, [&](const auto& one) { return storage::is_within(one.path, place); });
    if (use == uses.end() || storage::is_tested(uses, place)) continue;
    out.add(use->span, "{} exists only on {}, and this job {} elsewhere", place.paths.front(), nodes_with(place),
            reach.some_have_it ? "may run" : "runs")
        .at_most(reach.some_have_it ? Severity::note : Severity::warning)
        .leads_to("the job does not find the path")
        .advise("use {}, or run this part on {}", storage::lasting_places(*job.cluster), nodes_with(place));
  }
}

}  // namespace

extern const Rule rule{
    .name = "path-not-mounted", .severity = Severity::warning, .outcome = Outcome::fails, .check = check};

}  // namespace sbatchlint::rules::path_not_mounted
