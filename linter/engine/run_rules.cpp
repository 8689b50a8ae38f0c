#include <algorithm>
#include <tuple>

#include "linter/engine/analyse.h"
#include "linter/engine/submissions.h"
#include "linter/engine/suppression.h"

namespace sbatchlint {
namespace {

constexpr int deepest_submission = 3;

Finding merged_into(Finding one, const std::vector<Finding>& all) {
  const auto gravity = [](const Finding& finding) {
    return std::pair(finding.outcome == Outcome::rejected, finding.severity);
  };
  const Finding& gravest = *std::ranges::max_element(all, {}, gravity);
  if (gravest.outcome != Outcome::rejected) return one;
  one.outcome = Outcome::rejected;
  one.severity = std::max(one.severity, gravest.severity);
  one.message += strf(", and refuses it: {}", gravest.message);
  one.consequence = gravest.consequence;
  if (gravest.span != one.span) one.related.insert(one.related.begin(), {gravest.span, "this is refused"});
  std::erase_if(one.related, [](const Label& label) { return label.span.empty(); });
  return one;
}

std::vector<Finding> merged(std::vector<Finding> found) {
  const auto only = std::ranges::find(found, true, &Finding::stands_for_all);
  if (only == found.end()) return found;
  Finding one = merged_into(*only, found);
  one.stands_for_all = false;  // not for a script that submits this one
  return {std::move(one)};
}

std::vector<Finding> findings_at_depth(const Job& job, std::span<const RuleEntry> rules, int depth);

void add_findings_in_submissions(const Job& job, std::span<const RuleEntry> rules, int depth,
                                 std::vector<Finding>& found) {
  for (const Submission& submission : submissions_of(job)) {
    std::vector<RuleEntry> able;
    for (const RuleEntry& entry : rules) {
      if (submission.can_be_judged_by(entry)) able.push_back(entry);
    }
    // A step gets what its job has, and the cluster says nothing about another scheduler's command.
    const bool is_lsf = submission.program == "bsub";
    const bool meets_cluster =
        job.cluster && submission.program != "srun" && is_lsf == (job.cluster->scheduler == Scheduler::lsf);
    const Job inner =
        analyse(Source(job.source.path(), submission.script), {.catalogue = job.catalogue,
                                                               .cluster = meets_cluster ? job.cluster : nullptr,
                                                               .submit_arguments = submission.arguments});
    for (Finding& finding : merged(findings_at_depth(inner, able, depth + 1))) {
      if (auto carried = submission.carried_out(std::move(finding))) found.push_back(std::move(*carried));
    }
  }
}

std::vector<Finding> findings_at_depth(const Job& job, std::span<const RuleEntry> rules, int depth) {
  std::vector<Finding> found;
  for (const RuleEntry& entry : rules) {
    Findings out(*entry.rule, found);
    entry.rule->check(job, out);
  }
  if (depth < deepest_submission) add_findings_in_submissions(job, rules, depth, found);
  return found;
}

void put_in_order(std::vector<Finding>& found) {
  const auto key = [](const Finding& finding) { return std::tie(finding.span.begin, finding.rule, finding.message); };
  std::stable_sort(found.begin(), found.end(), [&](const Finding& a, const Finding& b) { return key(a) < key(b); });
  // A function's commands are seen at each call, and a directive in each component that inherits it.
  found.erase(
      std::unique(found.begin(), found.end(), [&](const Finding& a, const Finding& b) { return key(a) == key(b); }),
      found.end());
}

}  // namespace

std::vector<Finding> run_rules(const Job& job, std::span<const RuleEntry> rules, const Selection& selection) {
  std::vector<Finding> found = findings_at_depth(job, rules, 0);
  apply_suppressions(job, rules, selection, found);
  std::erase_if(found, [&](const Finding& finding) { return !selection.includes(finding.rule); });
  found = merged(std::move(found));
  for (Finding& finding : found) {
    const auto chosen = selection.severities.find(finding.rule);
    if (chosen != selection.severities.end()) finding.severity = chosen->second;
  }
  put_in_order(found);
  return found;
}

}  // namespace sbatchlint
