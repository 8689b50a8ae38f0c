#include "linter/model/cluster.h"

#include <algorithm>

#include "linter/base/text.h"

namespace sbatchlint {

bool ReportedFacts::covers(std::string_view key) const { return all || contains(keys, key); }

bool NodeGroup::has_gpus() const { return std::ranges::count(resources, "gpu", &NodeResource::name) > 0; }

std::string Partition::full_name() const { return subcluster.empty() ? name : subcluster + "/" + name; }

}  // namespace sbatchlint
