#include "rules/site/policy.h"

#include <algorithm>
#include <vector>

#include "linter/base/format.h"
#include "linter/base/text.h"

namespace sbatchlint::rules::site {
namespace {

// A null partition is an unknown one, in which only a site-wide policy is sure to hold.
bool scope_covers(const PartitionScope& scope, const Cluster& cluster, const Partition* partition) {
  return scope.empty() || std::any_of(scope.begin(), scope.end(),
                                      [&](std::size_t index) { return &cluster.partitions[index] == partition; });
}

std::vector<const Partition*> possible_partitions(const Placement& placement) {
  return placement.partitions.empty() ? std::vector<const Partition*>{nullptr} : placement.partitions;
}

bool allows_time(const Qos& qos, const Request& request) {
  const Minutes* time = request.time_limit.known();
  return !time || !qos.max_time || qos.max_time == unlimited_time || *time <= *qos.max_time;
}

// An empty name is an unknown QOS.
std::vector<std::string> possible_qos(const Cluster& cluster, const Request& request, const Partition* partition) {
  if (request.qos.known()) return {*request.qos.known()};
  std::vector<std::string> names;
  for (const Qos& qos : cluster.qos) {
    const bool chosen = cluster.qos_follows_time ? allows_time(qos, request) : qos.is_default;
    if (chosen && scope_covers(qos.partitions, cluster, partition)) names.push_back(qos.name);
  }
  if (names.empty() || request.qos.unknown() || !request.complete) return {""};
  return names;
}

const Limits* tightest_limits(const Cap& cap, const Cluster& cluster, const Partition* partition,
                              const std::string& qos) {
  const Limits* tightest = nullptr;
  for (const Limits& limits : cluster.limits) {
    if (!(limits.*cap.amount) || !scope_covers(limits.partitions, cluster, partition)) continue;
    if (!limits.qos.empty() && !contains(limits.qos, qos)) continue;
    if (!tightest || limits.*cap.amount < tightest->*cap.amount) tightest = &limits;
  }
  return tightest;
}

}  // namespace

bool holds_for(const PartitionScope& scope, const Cluster& cluster, const Placement& placement) {
  const auto partitions = possible_partitions(placement);
  return std::all_of(partitions.begin(), partitions.end(),
                     [&](const Partition* partition) { return scope_covers(scope, cluster, partition); });
}

const Qos* qos_named(const Cluster& cluster, std::string_view name) {
  const auto found =
      std::ranges::find_if(cluster.qos, [&](const Qos& qos) { return equal_ignoring_case(qos.name, name); });
  return found == cluster.qos.end() ? nullptr : &*found;
}

std::vector<const Qos*> qos_offered(const Cluster& cluster, const Placement& placement) {
  std::vector<const Qos*> offered;
  for (const Partition* partition : possible_partitions(placement)) {
    bool described = false;
    for (const Qos& qos : cluster.qos) {
      if (!partition && !qos.partitions.empty()) return {};
      if (!scope_covers(qos.partitions, cluster, partition)) continue;
      add_unique(offered, &qos);
      described = true;
    }
    if (!described) return {};
  }
  return offered;
}

void set_outcome(Finding& finding, std::optional<bool> refuses) {
  if (refuses == true) finding.with(Outcome::rejected);
  if (!refuses.has_value()) finding.leads_to("the job will wait for ever, unless the site refuses it outright");
}

const Limits* binding_limits(const Cap& cap, const Cluster& cluster, const Request& request,
                             const Placement& placement) {
  const Limits* loosest = nullptr;
  for (const Partition* partition : possible_partitions(placement)) {
    for (const std::string& qos : possible_qos(cluster, request, partition)) {
      const Limits* limits = tightest_limits(cap, cluster, partition, qos);
      if (!limits) return nullptr;
      if (!loosest || limits->*cap.amount > loosest->*cap.amount) loosest = limits;
    }
  }
  return loosest;
}

std::string reach_in_words(const Limits& limits, const Cluster& cluster, const Placement& placement) {
  std::string words = strf("per {}", name_of(limits.per));
  std::vector<std::string> partitions;
  for (const Partition* partition : placement.partitions) {
    if (scope_covers(limits.partitions, cluster, partition)) partitions.push_back(partition->name);
  }
  if (!limits.partitions.empty()) words += " in " + list_in_words(partitions, "or");
  if (!limits.qos.empty()) words += " with QOS " + list_in_words(limits.qos, "or");
  return words;
}

}  // namespace sbatchlint::rules::site
