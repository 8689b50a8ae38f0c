#include <algorithm>

#include "linter/model/rule.h"
#include "rules/site/policy.h"

namespace sbatchlint::rules::unknown_qos {
namespace {

void check(const Job& job, Findings& out) {
  const std::string* name = job.request().qos.known();
  if (!job.cluster || !name || name->empty() || has(*name, ",")) return;
  const Qos* named = site::qos_named(*job.cluster, *name);
  const std::vector<const Qos*> offered = site::qos_offered(*job.cluster, job.placement());
  // A partition for which the profile lists no QOS is one that it knows nothing about.
  if (named ? offered.empty() || contains(offered, named) : !job.cluster->qos_complete) return;

  std::vector<std::string> names;
  for (const Qos& qos : job.cluster->qos) {
    if (offered.empty() || contains(offered, &qos)) names.push_back(qos.name);
  }
  const Span span = job.request().qos.span();
  Finding& finding =
      named ? out.add(span, "partition {} does not offer the QOS '{}'", job.placement().partitions.front()->name, *name)
            : out.add(span, "{} has no QOS '{}'{}", job.cluster->name, *name, did_you_mean(*name, names));
  finding.advise("{}", names.empty() ? "leave --qos out" : "use " + list_in_words(names, "or"));
  if (named ? named->reported.covers("partitions") : job.cluster->reported.covers("qos_complete")) {
    finding.at_most(Severity::warning);
  }
}

}  // namespace

extern const Rule rule{
    .name = "unknown-qos", .severity = Severity::error, .outcome = Outcome::rejected, .check = check};

}  // namespace sbatchlint::rules::unknown_qos
