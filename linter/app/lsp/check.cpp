#include "linter/app/lsp/check.h"

#include "linter/app/cli/clusters.h"
#include "linter/app/cli/settings.h"
#include "linter/engine/annotations.h"
#include "linter/engine/recognise.h"
#include "rules/registry.h"

namespace sbatchlint::lsp {
namespace {

// What is left of the settings when the cluster's name, or else a whole file, is at fault.
cli::Setup fallback_setup(const Source& source, const std::optional<std::string>& cluster) {
  if (const auto setup = cli::SettingsFinder({.cluster = "none"}).setup_for(source)) return *setup;
  const auto named = cli::find_cluster(cluster.value_or("none"));
  return {.cluster = named ? *named : nullptr};
}

// A name in the script's own comment is wrong at each keystroke until it is finished, so it is marked in place.
std::optional<Finding> fault_in_cluster_comment(const Source& source, const std::string& problem) {
  const auto annotations = read_annotations(source);
  const Annotation* comment = find_annotation(annotations, "cluster");
  if (!comment) return std::nullopt;
  const std::string blame = Error{"", source.line_of(comment->span.begin)}.in_file(source.path());
  if (!problem.starts_with(blame)) return std::nullopt;
  return Finding{.rule = "bad-comment",
                 .outcome = Outcome::ignored,
                 .span = comment->span,
                 .message = problem.substr(blame.size())};
}

}  // namespace

Check check_document(const Document& document, const std::optional<std::string>& cluster) {
  Source source(document.path(), document.text());
  const cli::SettingsFinder settings({.cluster = cluster});
  const auto found = settings.setup_for(source);
  const cli::Setup setup = found ? *found : fallback_setup(source, cluster);
  Check check{.context = {.catalogue = &cli::library().catalogue(),
                          .cluster = setup.cluster,
                          .submit_arguments = setup.submit_arguments},
              .selection = setup.selection};
  if (!is_job_script(source.path(), source.text()) || settings.excludes(source.path())) return check;

  check.job = analyse(std::move(source), check.context);
  check.findings = run_rules(*check.job, all_rules(), check.selection);
  if (found) return check;
  if (auto fault = fault_in_cluster_comment(check.job->source, found.error().message)) {
    check.findings.push_back(std::move(*fault));
  } else {
    check.settings_problem = found.error().message;
  }
  return check;
}

}  // namespace sbatchlint::lsp
