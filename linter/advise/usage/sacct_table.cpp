#include "linter/advise/usage/sacct_table.h"

#include <algorithm>
#include <array>

#include "linter/base/format.h"
#include "linter/base/text.h"

namespace sbatchlint::advise {
namespace {

struct NeededColumn {
  std::string_view name;
  std::string_view substitute;
};

constexpr auto needed_columns = std::to_array<NeededColumn>(
    {{"State"}, {"Elapsed", "elapsedraw"}, {"TotalCPU"}, {"NTasks", "tresusageintot"}, {"MaxRSS", "tresusageinmax"}});

// A smaller peak with no unit is more likely kilobytes that lost their K than the bytes of --noconvert.
constexpr Count least_peak_in_bytes = Count{64} << 20;
constexpr std::size_t most_runs = 500'000;

bool is_sacct_column(std::string_view name) {
  return is_one_of(to_lower(trim(name)),
                   {"jobid", "jobidraw", "jobname", "state", "elapsed", "maxrss", "totalcpu", "reqmem"});
}

std::vector<std::string> missing_from(const SacctColumns& columns) {
  std::vector<std::string> missing;
  for (const auto& [name, substitute] : needed_columns) {
    if (!columns.contains(to_lower(name)) && (substitute.empty() || !columns.contains(substitute)))
      missing.emplace_back(name);
  }
  return missing;
}

bool is_job_id(std::string_view text) {
  return !text.empty() && is_digit(text.front()) && text.find_first_of(" :@/") == std::string_view::npos;
}

// The rules judge the first component of a heterogeneous job, 501+0.
bool is_later_component(std::string_view id) {
  const auto plus = id.find('+');
  return plus != std::string_view::npos && parse_integer(id.substr(plus + 1)) > 0;
}

}  // namespace

std::vector<std::string> sacct_command(std::string_view job_id) {
  return {"sacct", "--parsable2", strf("--jobs={}", job_id),
          "--format=JobID,State,Elapsed,Timelimit,TotalCPU,NTasks,ReqMem,MaxRSS,AllocTRES,TRESUsageInMax,"
          "TRESUsageInTot"};
}

std::optional<SacctTable> SacctTable::under(std::string_view line) {
  SacctTable table;
  table.has_bars_ = has(line, "|");
  if (!table.has_bars_ && line.find_first_of(":=,") != std::string_view::npos) return std::nullopt;  // prose
  const auto names = table.has_bars_ ? split(line, '|') : split_words(line);
  if (std::ranges::count_if(names, is_sacct_column) < 2) return std::nullopt;
  for (const std::string_view name : names) table.columns_[to_lower(trim(name))] = table.column_count_++;
  if (const auto raw = table.columns_.find("jobidraw"); raw != table.columns_.end())
    table.columns_.emplace("jobid", raw->second);
  table.missing_columns_ = missing_from(table.columns_);
  return table;
}

std::vector<std::string_view> SacctTable::cells_in(std::string_view line) const {
  if (has_bars_) return split(line, '|');
  std::vector<std::string_view> cells;
  for (std::size_t i = 0; i < column_starts_.size() && column_starts_[i] < line.size(); ++i) {
    const std::size_t end = i + 1 < column_starts_.size() ? column_starts_[i + 1] : line.size();
    cells.push_back(line.substr(column_starts_[i], end - column_starts_[i]));
  }
  return cells;
}

std::optional<Error> SacctTable::read(std::string_view line, std::vector<Run>& runs) {
  if (!columns_.contains("jobid")) {
    return Error{"the sacct table has no JobID column, so jobs cannot be told from their steps"};
  }
  if (!has_bars_ && column_starts_.empty()) {
    const auto dashes = split_words(line);
    if (line.find_first_not_of("- ") != std::string_view::npos || dashes.size() != column_count_) {
      return Error{"the sacct table has neither | between its cells nor a line of dashes under its header"};
    }
    for (const std::string_view run : dashes)
      column_starts_.push_back(static_cast<std::size_t>(run.data() - line.data()));
    return std::nullopt;
  }
  const SacctRow row{columns_, cells_in(line)};
  const auto& cells = row.cells;
  if ((has_bars_ && cells.size() == 1) || !is_job_id(cell_of(row, "jobid"))) return std::nullopt;
  if (has_bars_ && cells.size() != column_count_) {
    return Error{strf("this sacct row has {} cells, but its header has {}", cells.size(), column_count_)};
  }
  const auto runs_into_next = [](std::string_view cell) { return !cell.ends_with(' '); };
  if (!has_bars_ && std::any_of(cells.begin(), cells.end() - 1, runs_into_next)) {
    return Error{"this sacct row does not line up with the dashes under its header"};
  }
  return add(row, runs);
}

std::optional<Error> SacctTable::add(const SacctRow& row, std::vector<Run>& runs) {
  const std::string_view id = cell_of(row, "jobid");
  const auto dot = id.find('.');
  const std::string_view job_id = id.substr(0, dot);
  if (job_id.ends_with('+') && !has(job_id, "[")) {
    return Error{strf("the JobID {} is cut short, so jobs cannot be told from their steps", id)};
  }
  if (is_later_component(job_id)) return std::nullopt;
  largest_bare_size_ = std::max(largest_bare_size_, parse_integer(cell_of(row, "maxrss")).value_or(0));

  if (dot == std::string_view::npos || job_id != job_id_) {
    if (runs.size() >= most_runs) return Error{strf("the records hold more than {} jobs", most_runs)};
    job_id_ = job_id;
    runs.push_back({.id = job_id_, .missing_columns = missing_columns_});
  }
  if (dot == std::string_view::npos) {
    add_job_row(row, runs.back());
  } else {
    add_step_row(row, to_lower(id.substr(dot + 1)), runs.back());
  }
  return std::nullopt;
}

std::optional<Error> SacctTable::finish() const {
  if (largest_bare_size_ == 0 || largest_bare_size_ >= least_peak_in_bytes) return std::nullopt;
  return Error{strf("a MaxRSS of {} has no unit, and may be bytes or kilobytes", largest_bare_size_)};
}

}  // namespace sbatchlint::advise
