#include <algorithm>

#include "linter/model/rule.h"
#include "rules/storage/places.h"

namespace sbatchlint::rules::write_to_read_only {
namespace {

void check(const Job& job, Findings& out) {
  if (!job.cluster) return;
  storage::LazyPathUses paths(job);
  for (const Storage& place : job.cluster->storage) {
    if (!place.read_only) continue;
    const auto& uses = paths.get();
    const auto use = std::ranges::find_if(uses, [&](const storage::PathUse& one) {
      return one.role == storage::PathUse::Role::written && storage::is_within(one.path, place);
    });
    if (use == uses.end()) continue;
    out.add(use->span, "{} is on storage that jobs can only read", use->path)
        .leads_to("the write is refused")
        .advise("write to {}", storage::lasting_places(*job.cluster));
  }
}

}  // namespace

extern const Rule rule{
    .name = "write-to-read-only", .severity = Severity::warning, .outcome = Outcome::fails, .check = check};

}  // namespace sbatchlint::rules::write_to_read_only
