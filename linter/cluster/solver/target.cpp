#include "linter/cluster/solver/target.h"

#include <algorithm>

#include "linter/base/hostlist.h"
#include "linter/base/text.h"
#include "linter/cluster/solver/features.h"
#include "linter/cluster/solver/options.h"
#include "linter/cluster/solver/site.h"

namespace sbatchlint::cluster {
namespace {

using Kind = Obstacle::Kind;

constexpr std::size_t most_unknown_names = 8;

class Resolver {
 public:
  Resolver(const Request& request, const Cluster& cluster) : cluster_(cluster), target_{.request = request} {}

  Target resolve() && {
    Request& request = target_.request;
    resolve_partitions(request.partitions);
    for (const auto member : resource_options) check_resources(request.*member);
    check_features(request.constraint);
    check_features(request.preferred_features);
    check_hosts(request.required_nodes);
    check_hosts(request.excluded_nodes);
    // The author may have given a node count in the part of the header that could not be read.
    if (!request.complete && request.nodes.absent()) make_unknown(request.nodes);
    return std::move(target_);
  }

 private:
  void report(Kind kind, const std::string& name, Span span, const Origin& origin, bool reported = false) {
    if (target_.unknown_names.size() == most_unknown_names) return;
    target_.unknown_names.push_back(
        {.obstacle = {.kind = kind, .name = name, .name_span = span}, .reported = reported, .clash = {origin}});
  }

  bool is_retired(RetiredName::Kind kind, const std::string& name) const {
    return std::ranges::any_of(cluster_.retired_names,
                               [&](const RetiredName& old) { return old.kind == kind && old.name == name; });
  }

  void resolve_partitions(const Value<std::vector<std::string>>& names) {
    // Another cluster has partitions of its own.
    if (names.unknown() || target_.request.clusters.given()) return;
    if (names.absent() || names.known()->empty()) {
      const auto found = std::ranges::find_if(cluster_.partitions, &Partition::is_default);
      if (found != cluster_.partitions.end() && target_.request.complete) target_.partitions = {&*found};
      return;
    }
    bool all_found = true;
    for (const std::string& name : *names.known()) {
      const auto found = std::ranges::find(cluster_.partitions, name, &Partition::name);
      if (found != cluster_.partitions.end()) {
        add_unique(target_.partitions, &*found);
        continue;
      }
      all_found = false;
      if (lists_every_partition() || is_retired(RetiredName::Kind::partition, name)) {
        report(Kind::unknown_partition, name, {}, names.origin());
      }
    }
    if (!all_found) target_.partitions.clear();
  }

  bool lists_every_partition() const { return cluster_.partitions_complete && !cluster_.partitions.empty(); }

  // Whether the profile describes the nodes of every partition, so that what none of them has does not exist.
  bool lists_every_node() const {
    const auto has_nodes = [&](const Partition& partition) {
      return std::ranges::any_of(cluster_.node_groups,
                                 [&](const NodeGroup& group) { return is_in(group, partition, cluster_); });
    };
    return lists_every_partition() && std::ranges::all_of(cluster_.partitions, has_nodes);
  }

  bool may_have_gpu_type(const std::string& type) const {
    if (is_retired(RetiredName::Kind::gpu_type, type)) return false;
    const auto matches = [&](const NodeResource& own) { return own.name == "gpu" && own.type.value_or(type) == type; };
    const auto has_type = [&](const NodeGroup& group) { return std::ranges::any_of(group.resources, matches); };
    return std::ranges::any_of(cluster_.node_groups, has_type) || !lists_every_node();
  }

  // A second-hand spelling may be wrong, and then a name that looks like it may be the right one.
  bool resembles_reported_type(const std::string& type) const {
    std::vector<std::string> spellings;
    spellings.reserve(cluster_.gpu_types.size());
    for (const GpuType& card : cluster_.gpu_types) spellings.push_back(card.name);
    const std::optional<std::string> nearest = nearest_name(type, spellings);
    return std::ranges::any_of(
        cluster_.gpu_types, [&](const GpuType& card) { return card.name == nearest && card.reported.covers("name"); });
  }

  void check_resources(Value<ResourceList>& list) {
    if (!list.known()) return;
    bool all_found = true;
    for (const ResourceAsk& item : *list.known()) {
      if (item.name == "gpu" && item.count > 0 && !item.type.empty() && !may_have_gpu_type(item.type)) {
        report(Kind::unknown_gpu_type, item.type, item.type_span, list.origin(), resembles_reported_type(item.type));
        all_found = false;
      }
    }
    if (!all_found) make_unknown(list);
  }

  bool may_have_feature(const std::string& name) const {
    if (is_retired(RetiredName::Kind::feature, name)) return false;
    return is_listed_feature(name, cluster_) || !cluster_.features_complete || !lists_every_node();
  }

  bool all_features_exist(const FeatureExpression& terms, const Origin& origin) {
    bool all_found = true;
    for (const FeatureTerm& term : terms) {
      if (term.kind != FeatureTerm::Kind::feature) {
        all_found &= all_features_exist(term.terms, origin);
      } else if (!may_have_feature(term.name)) {
        report(Kind::unknown_feature, term.name, term.span, origin);
        all_found = false;
      }
    }
    return all_found;
  }

  void check_features(Value<FeatureExpression>& expression) {
    if (expression.known() && !all_features_exist(*expression.known(), expression.origin())) make_unknown(expression);
  }

  void check_hosts(Value<std::string>& hosts) {
    if (!hosts.known()) return;
    // A value with a slash names a file of hosts.
    std::optional<HostList> missing = has(*hosts.known(), "/") ? std::nullopt : hosts_in(*hosts.known());
    for (const NodeGroup& group : cluster_.node_groups) {
      const std::optional<HostList> names = hosts_in(group.names);
      if (missing && names) missing = missing->without(*names);
    }
    if (missing && missing->count() == 0) return;
    const bool all_named = std::ranges::none_of(cluster_.node_groups, &std::string::empty, &NodeGroup::names);
    if (missing && all_named && lists_every_node()) report(Kind::unknown_node, missing->text(), {}, hosts.origin());
    make_unknown(hosts);
  }

  const Cluster& cluster_;
  Target target_;
};

}  // namespace

Target resolve_target(const Request& request, const Cluster& cluster) { return Resolver(request, cluster).resolve(); }

}  // namespace sbatchlint::cluster
