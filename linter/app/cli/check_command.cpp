#include <filesystem>
#include <utility>

#include "linter/app/cli/clusters.h"
#include "linter/app/cli/commands.h"
#include "linter/app/cli/console.h"
#include "linter/app/cli/files.h"
#include "linter/app/cli/in_order.h"
#include "linter/app/cli/usage_records.h"
#include "linter/engine/analyse.h"
#include "linter/engine/annotations.h"
#include "linter/engine/recognise.h"
#include "linter/report/report.h"
#include "rules/registry.h"

namespace sbatchlint::cli {
namespace {

constexpr std::size_t bytes_to_recognise_a_script = std::size_t{64} << 10;

// What one run does with each file.
struct Plan {
  const CheckArguments& arguments;
  const report::Format* format = nullptr;
  report::Style style;
  Context context;
};

struct FileResult {
  std::string output;
  std::string problem;
  report::Totals totals;
};

Result<Plan> make_plan(const CheckArguments& arguments, std::span<const report::Format* const> formats) {
  Plan plan{.arguments = arguments,
            .style = {.colour = wants_colour(arguments.colour), .rules = all_rules()},
            .context = {.catalogue = &library().catalogue(), .submit_arguments = arguments.submit_arguments}};
  std::vector<std::string> names;
  for (const report::Format* format : formats) {
    names.emplace_back(format->name);
    if (equal_ignoring_case(format->name, arguments.format)) plan.format = format;
  }
  if (!plan.format) return Error{strf("--format takes {}, not \"{}\"", list_in_words(names, "or"), arguments.format)};
  if (!arguments.gpu_memory.empty()) {
    const auto size = parse_gpu_memory(arguments.gpu_memory);
    if (!size) return size.error();
    plan.context.gpu_memory = *size;
  }
  if (!arguments.cluster.empty()) {
    const auto cluster = find_cluster(arguments.cluster);
    if (!cluster) return cluster.error();
    plan.context.cluster = *cluster;
  }
  const auto usage = load_usage(arguments);
  if (!usage) return usage.error();
  plan.context.usage = *usage;
  return plan;
}

Result<const Cluster*> cluster_for(const Source& source, const Plan& plan) {
  if (!plan.arguments.cluster.empty()) return plan.context.cluster;
  const auto annotations = read_annotations(source);
  const Annotation* comment = find_annotation(annotations, "cluster");
  if (!comment) return nullptr;
  const auto cluster = find_cluster(comment->value, std::filesystem::path(source.path()).parent_path().string());
  if (!cluster) return Error{cluster.error().message, source.line_of(comment->span.begin)};
  return *cluster;
}

bool is_wanted(const Input& input, const Plan& plan) {
  if (input.path == "-" || (input.named && !plan.arguments.only_job_scripts)) return true;
  const auto start = read_start(input.path, bytes_to_recognise_a_script);
  return !start || is_job_script(input.path, *start);  // what cannot be read may be one, so it is reported
}

FileResult check_file(const Input& input, const Plan& plan) {
  if (!input.problem.empty()) return {.problem = strf("cannot search {}: {}", input.path, input.problem)};
  if (!is_wanted(input, plan)) return {};
  auto text = read_file(input.path);
  if (!text) return {.problem = strf("cannot read {}: {}", input.path, text.error().message)};
  Source source(input.path, std::move(*text));

  Context context = plan.context;
  const auto cluster = cluster_for(source, plan);
  if (!cluster) return {.problem = cluster.error().in_file(input.path)};
  context.cluster = *cluster;

  const Job job = analyse(std::move(source), context);
  const auto findings = run_rules(job, all_rules());
  FileResult result{.output = plan.format->file(job, findings, plan.style)};
  result.totals.add(job, findings);
  return result;
}

bool fails(const report::Totals& totals, std::string_view level) {
  const Count counted = totals.errors + (level != "error" ? totals.warnings : 0) + (level == "note" ? totals.notes : 0);
  return level != "never" && counted > 0;
}

int check_files(const CheckArguments& arguments, std::span<const report::Format* const> formats,
                std::string_view fail_on) {
  const auto plan = make_plan(arguments, formats);
  if (!plan) return trouble(plan.error().message);
  const auto inputs = expand_folders(arguments.paths);

  int status = exit_clean;
  report::Totals totals;
  std::string_view separator;
  const auto check = [&](std::size_t index) -> FileResult {
    try {
      return check_file(inputs[index], *plan);
    } catch (const std::exception& error) {
      return {.problem = strf("cannot check {}: {}", inputs[index].path, error.what())};
    }
  };
  const auto deliver = [&](const FileResult& result) {
    if (!result.problem.empty()) status = trouble(result.problem);
    totals.add(result.totals);
    if (result.output.empty()) return;
    print(std::exchange(separator, plan->format->separator));
    print(result.output);
  };
  print(plan->format->opening(plan->style));
  run_in_order(inputs.size(), thread_count(arguments.jobs), check, deliver);
  print(plan->format->closing(totals, plan->style));

  if (totals.files == 0 && status == exit_clean && !arguments.only_job_scripts) print_aside("No job scripts found.\n");
  return status == exit_clean && fails(totals, fail_on) ? exit_findings : status;
}

}  // namespace

int lint(const CheckArguments& arguments) {
  return check_files(arguments, report::finding_formats(), arguments.fail_on);
}

int show(const CheckArguments& arguments) { return check_files(arguments, report::overview_formats(), "never"); }

}  // namespace sbatchlint::cli
