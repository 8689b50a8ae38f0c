#include "linter/advise/usage/sacct_row.h"

#include <algorithm>

#include "linter/advise/usage/figures.h"
#include "linter/base/text.h"

namespace sbatchlint::advise {
namespace {

// One item of a list such as cpu=8,mem=64G. An item that is cut short ends with +, and so reads as no figure.
std::string_view tres_item(std::string_view list, std::string_view name) {
  for (const std::string_view item : split(list, ',')) {
    const auto equals = item.find('=');
    if (equals == name.size() && equal_ignoring_case(item.substr(0, equals), name)) return item.substr(equals + 1);
  }
  return {};
}

// A measured size with no unit is in bytes.
std::optional<MiB> measured_size(std::string_view text) {
  const auto bytes = parse_integer(text);
  if (!bytes) return positive_size(text);
  return *bytes > 0 ? std::optional(divide_up(*bytes, gib * gib)) : std::nullopt;
}

std::optional<Count> first_count(std::initializer_list<std::string_view> cells) {
  for (const std::string_view cell : cells) {
    if (const auto count = positive_count(cell)) return count;
  }
  return std::nullopt;
}

std::optional<Count> nodes_in(const SacctRow& row) {
  return first_count(
      {cell_of(row, "nnodes"), cell_of(row, "allocnodes"), tres_item(cell_of(row, "alloctres"), "node")});
}

std::optional<Seconds> elapsed_in(const SacctRow& row) {
  const auto elapsed = clock_seconds(cell_of(row, "elapsed"));
  return elapsed ? elapsed : positive_count(cell_of(row, "elapsedraw"));
}

// Before Slurm 21.08, ReqMem ends with n (for each node) or c (for each CPU). Since then it is the job's total.
void add_memory_given(const SacctRow& row, Run& run) {
  run.memory = positive_size(tres_item(cell_of(row, "alloctres"), "mem"));
  if (run.memory) return;
  std::string request = to_lower(cell_of(row, "reqmem"));
  if (request.ends_with('n') || request.ends_with('c')) {
    run.memory_per = request.back() == 'n' ? Run::Per::node : Run::Per::cpu;
    request.pop_back();
  }
  run.memory = positive_size(request);
}

}  // namespace

std::string_view cell_of(const SacctRow& row, std::string_view column) {
  const auto found = row.columns.find(column);
  return found == row.columns.end() || found->second >= row.cells.size() ? std::string_view()
                                                                         : trim(row.cells[found->second]);
}

void add_job_row(const SacctRow& row, Run& run) {
  const std::string_view given = cell_of(row, "alloctres");
  run.end = slurm_ending(cell_of(row, "state"));
  run.elapsed = elapsed_in(row);
  run.cpu_time = clock_seconds(cell_of(row, "totalcpu"));
  const auto limit = clock_seconds(cell_of(row, "timelimit"));
  run.time_limit = limit ? divide_up(*limit, 60) : positive_count(cell_of(row, "timelimitraw"));
  run.cpus = first_count({cell_of(row, "alloccpus"), cell_of(row, "ncpus"), tres_item(given, "cpu")});
  run.nodes = nodes_in(row);
  run.gpus = positive_count(tres_item(given, "gres/gpu"));  // the typed item beside it counts the same cards again
  add_memory_given(row, run);
}

void add_step_row(const SacctRow& row, std::string_view step_name, Run& run) {
  const std::string_view peaks = cell_of(row, "tresusageinmax");
  const bool is_script = step_name.starts_with('b');
  const bool is_extern = step_name.starts_with('e');
  // A script can outlive a step that is killed, and the job then counts as completed.
  const Run::End end = slurm_ending(cell_of(row, "state"));
  if (!is_extern && (end == Run::End::out_of_memory || (run.end != Run::End::unknown && end != Run::End::running))) {
    run.end = std::max(run.end, end);
  }
  run.gpu_memory = std::max(run.gpu_memory, measured_size(tres_item(peaks, "gres/gpumem")));

  StepUsage step{
      .is_script = is_script || is_extern,
      .tasks = positive_count(cell_of(row, "ntasks")),
      .nodes = nodes_in(row),
      .elapsed = elapsed_in(row),
      .largest_task = std::max(measured_size(cell_of(row, "maxrss")), measured_size(tres_item(peaks, "mem"))),
      .all_tasks = measured_size(tres_item(cell_of(row, "tresusageintot"), "mem"))};
  // Without the steps that do the work, the extern step's few pages would pass for the job's peak.
  if (is_extern && run.steps.empty()) return;
  if (step.is_script) step.tasks = step.nodes = 1;
  if (step.largest_task || step.all_tasks) run.steps.push_back(step);
}

}  // namespace sbatchlint::advise
