#include "linter/cluster/solver/features.h"

#include <algorithm>

#include "linter/base/text.h"

namespace sbatchlint::cluster {
namespace {

// Past this many, the choices are treated as a plain "or", which can only miss an obstacle.
constexpr std::size_t most_choices = 32;

bool offers_choice(const FeatureTerm& term) {
  const auto is_alternative = [](const FeatureTerm& inner) { return inner.join == FeatureTerm::Join::either; };
  return term.kind == FeatureTerm::Kind::brackets && term.terms.size() > 1 && term.terms.size() <= most_choices &&
         std::all_of(term.terms.begin() + 1, term.terms.end(), is_alternative);
}

}  // namespace

bool is_listed_feature(const std::string& name, const Cluster& cluster) {
  return std::ranges::binary_search(cluster.features, name);
}

bool has_unlisted_feature(const FeatureExpression& terms, const Cluster& cluster) {
  return std::ranges::any_of(terms, [&](const FeatureTerm& term) {
    return term.kind == FeatureTerm::Kind::feature ? !is_listed_feature(term.name, cluster)
                                                   : has_unlisted_feature(term.terms, cluster);
  });
}

bool may_satisfy(const NodeGroup& group, const FeatureTerm& term, const Site& site) {
  if (term.kind != FeatureTerm::Kind::feature) return may_satisfy(group, term.terms, site);
  return contains(group.features, term.name) || !site.trusts(group.reported, "features") ||
         !is_listed_feature(term.name, site.cluster);
}

bool may_satisfy(const NodeGroup& group, const FeatureExpression& terms, const Site& site) {
  bool satisfied = true;
  for (const FeatureTerm& term : terms) {
    const bool holds = term.node_count > 0 || may_satisfy(group, term, site);
    const bool either = term.join == FeatureTerm::Join::either && &term != &terms.front();
    satisfied = either ? satisfied || holds : satisfied && holds;
  }
  return satisfied;
}

std::vector<const FeatureTerm*> counted_terms(const FeatureExpression& terms) {
  std::vector<const FeatureTerm*> counted;
  for (const FeatureTerm& term : terms) {
    if (term.join == FeatureTerm::Join::either && &term != &terms.front()) return {};
    if (term.node_count > 0) counted.push_back(&term);
    for (const FeatureTerm* inner : counted_terms(term.terms)) counted.push_back(inner);
  }
  return counted;
}

std::vector<FeatureExpression> choices_of(const FeatureExpression& terms) {
  const auto brackets = std::ranges::find_if(terms, offers_choice);
  if (brackets == terms.end()) return {terms};
  std::vector<FeatureExpression> choices;
  for (const FeatureTerm& choice : brackets->terms) {
    choices.push_back(terms);
    choices.back()[static_cast<std::size_t>(brackets - terms.begin())].terms = {choice};
  }
  return choices;
}

}  // namespace sbatchlint::cluster
