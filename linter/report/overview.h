#pragma once

#include <optional>
#include <string>

#include "linter/model/job.h"

namespace sbatchlint::report {

// The name that the scheduler gives the job: its own, or else the script's.
std::optional<std::string> effective_job_name(const Job& job);

// The site's names for the cards that the job may land on, each once.
std::vector<std::string> gpu_type_names(const Placement& placement);

}  // namespace sbatchlint::report
