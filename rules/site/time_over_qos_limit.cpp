#include <algorithm>
#include <limits>

#include "linter/model/rule.h"
#include "rules/site/policy.h"

namespace sbatchlint::rules::time_over_qos_limit {
namespace {

Minutes length_of(Minutes time) { return time == unlimited_time ? std::numeric_limits<Minutes>::max() : time; }
Minutes longest_in(const Qos* qos) { return length_of(qos->max_time.value_or(unlimited_time)); }

// The most generous QOS that the job may get.
const Qos* qos_of(const Job& job, const std::vector<const Qos*>& offered) {
  const Request& request = job.request();
  if (request.qos.known()) {
    const Qos* named = site::qos_named(*job.cluster, *request.qos.known());
    return offered.empty() || contains(offered, named) ? named : nullptr;
  }
  if (request.qos.unknown() || !request.complete || offered.empty()) return nullptr;
  if (job.cluster->qos_follows_time) return std::ranges::max(offered, {}, longest_in);
  const auto found = std::ranges::find_if(offered, &Qos::is_default);
  return found == offered.end() ? nullptr : *found;
}

void check(const Job& job, Findings& out) {
  const Request& request = job.request();
  const Minutes* time = request.time_limit.known();
  if (!job.cluster || !time || request.time_min.given()) return;
  const auto is_about_time = [](const Misfit& misfit) { return misfit.obstacle.kind == Obstacle::Kind::max_time; };
  if (std::ranges::any_of(job.placement().misfits, is_about_time)) return;
  const std::vector<const Qos*> offered = site::qos_offered(*job.cluster, job.placement());
  const Qos* qos = qos_of(job, offered);
  if (!qos || length_of(*time) <= longest_in(qos)) return;

  const Minutes limit = longest_in(qos);
  const std::string_view role = request.qos.given()             ? "the QOS"
                                : job.cluster->qos_follows_time ? "the longest QOS here,"
                                                                : "the default QOS,";
  Finding& finding = out.add(request.time_limit.span(), "the job asks for {}, but {} {}{} allows {}",
                             *time == unlimited_time ? "unlimited time" : time_in_words(*time), role, qos->name,
                             request.qos.given() ? "" : ",", time_in_words(limit))
                         .also(request.qos.span(), "the QOS is chosen here");
  std::vector<std::string> longer;
  for (const Qos* other : offered) {
    if (other->max_time && length_of(*time) <= longest_in(other)) longer.push_back(other->name);
  }
  finding.advise(
      "use --time={} or less{}", time_as_option(limit),
      longer.empty() ? ", and continue from a checkpoint" : ", or set --qos to " + list_in_words(longer, "or"));
  site::set_outcome(finding, qos->refuses);
  if (qos->reported.covers("max_time")) finding.at_most(Severity::warning);
}

}  // namespace

extern const Rule rule{
    .name = "time-over-qos-limit", .severity = Severity::error, .outcome = Outcome::never_starts, .check = check};

}  // namespace sbatchlint::rules::time_over_qos_limit
