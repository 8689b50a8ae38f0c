#include "linter/model/cluster.h"

#include "linter/base/text.h"

namespace sbatchlint {

bool ReportedFacts::covers(std::string_view key) const { return all || contains(keys, key); }

std::string Partition::full_name() const { return subcluster.empty() ? name : subcluster + "/" + name; }

}  // namespace sbatchlint
