#pragma once

#include <string>
#include <vector>

#include "linter/cluster/solver/site.h"

namespace sbatchlint::cluster {

bool is_listed_feature(const std::string& name, const Cluster& cluster);
// Whether the expression names a feature that the profile gives to no node, and that any node may therefore have.
bool has_unlisted_feature(const FeatureExpression& terms, const Cluster& cluster);

// A term with a count, such as rack1*2, asks for that many of the job's nodes and rules none out.
bool may_satisfy(const NodeGroup& group, const FeatureExpression& terms, const Site& site);
bool may_satisfy(const NodeGroup& group, const FeatureTerm& term, const Site& site);
std::vector<const FeatureTerm*> counted_terms(const FeatureExpression& terms);

// [a|b] puts the whole job on a or the whole job on b: one expression for each such choice, else the expression itself.
std::vector<FeatureExpression> choices_of(const FeatureExpression& terms);

}  // namespace sbatchlint::cluster
