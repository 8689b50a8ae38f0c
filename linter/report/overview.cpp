#include "linter/report/overview.h"

#include "linter/base/text.h"

namespace sbatchlint::report {

std::optional<std::string> effective_job_name(const Job& job) {
  if (job.header.scheduler == Scheduler::lsf && job.request().job_name.absent()) return std::nullopt;
  const std::string_view file = base_name(job.source.path());
  return job.request().job_name.or_default(std::string(file == "-" ? "sbatch" : file));
}

std::vector<std::string> gpu_type_names(const Placement& placement) {
  std::vector<std::string> names;
  for (const GpuType& gpu : placement.gpus) add_unique(names, gpu.name);
  return names;
}

}  // namespace sbatchlint::report
