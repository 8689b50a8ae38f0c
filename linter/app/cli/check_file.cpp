#include "linter/app/cli/check_file.h"

#include <algorithm>

#include "linter/app/cli/replace_file.h"
#include "linter/engine/fixing.h"
#include "linter/engine/recognise.h"
#include "linter/report/diff.h"
#include "rules/registry.h"

namespace sbatchlint::cli {
namespace {

constexpr std::size_t bytes_to_recognise_a_script = std::size_t{64} << 10;

bool is_wanted(const Input& input, const Plan& plan, const SettingsFinder& settings) {
  if (input.path == "-" || (input.named && !plan.arguments.only_job_scripts)) return true;
  if (settings.excludes(input.path)) return false;
  const auto start = read_start(input.path, bytes_to_recognise_a_script);
  return !start || is_job_script(input.path, *start);  // what cannot be read may be one, so it is reported
}

FileResult reported(const Job& job, const std::vector<Finding>& findings, const Plan& plan, const Setup& setup) {
  report::Style style = plan.style;
  style.cluster_source = setup.cluster_source;
  FileResult result{.output = plan.format->file(job, findings, style)};
  result.totals.add(job, findings);
  // After fixing, what is left of that kind could not be applied.
  for (const Finding& finding : findings) {
    if (!is_fixable(finding, Fix::Safety::unsafe) || plan.boldest_fix >= finding.fix->safety) continue;
    ++(finding.fix->safety == Fix::Safety::safe ? result.totals.safe_fixes : result.totals.unsafe_fixes);
  }
  return result;
}

FileResult linted(Source source, const Context& context, const Plan& plan, const Setup& setup) {
  const Job job = analyse(std::move(source), context);
  return reported(job, run_rules(job, all_rules(), setup.selection), plan, setup);
}

FileResult fixed(const Source& source, const Context& context, const Plan& plan, const Setup& setup) {
  const Fixed fix = fix_script(source, context, all_rules(), setup.selection, *plan.boldest_fix);
  const std::string_view text = fix.job.source.text();
  FileResult result = reported(fix.job, fix.findings, plan, setup);
  result.totals.fixed = fix.fixes;
  if (plan.arguments.diff) {
    result.output = report::unified_diff(source, fix.job.source);
  } else if (source.path() == "-") {
    result.fixed_script = text;
  } else if (const auto error = text == source.text() ? std::nullopt : replace_file(source.path(), text)) {
    result = linted(source, context, plan, setup);
    result.problem = strf("cannot write {}, so it is unchanged: {}", source.path(), error->message);
  }
  return result;
}

}  // namespace

FileResult check_file(const Input& input, const Plan& plan, const SettingsFinder& settings) {
  if (!input.problem.empty()) {
    return {.problem = settings.excludes(input.path) ? "" : strf("cannot search {}: {}", input.path, input.problem)};
  }
  if (!is_wanted(input, plan, settings)) return {};
  auto text = read_file(input.path);
  if (!text) return {.problem = strf("cannot read {}: {}", input.path, text.error().message)};
  Source source(input.path, std::move(*text));

  const auto setup = settings.setup_for(source);
  if (!setup) return {.problem = setup.error().message};
  Context context = plan.context;
  context.cluster = setup->cluster;
  context.submit_arguments = setup->submit_arguments;
  return plan.boldest_fix ? fixed(source, context, plan, *setup) : linted(std::move(source), context, plan, *setup);
}

}  // namespace sbatchlint::cli
