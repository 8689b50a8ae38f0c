#pragma once

#include <optional>
#include <string>
#include <vector>

#include "linter/advise/usage/evidence.h"
#include "linter/model/job.h"

// Compares what a script asks for now with what its earlier runs used.
namespace sbatchlint::rules {

enum class Resource { gpus, cpus, memory, time };
enum class Use { reasonable, low, high };

// The verdict on one resource. The option's value, times `units`, is the amount that was compared.
struct Resizing {
  Resource resource = Resource::time;
  Use use = Use::reasonable;
  advise::Peak peak;
  Origin origin;  // a cluster default when the option has to be added
  Count value = 0;
  Count units = 1;
  Count new_value = 0;
  Count new_units = 1;      // differs when the option counts per CPU or GPU, and there are to be fewer or more of those
  bool capped = false;      // the cluster has less than the margin calls for
  bool at_ceiling = false;  // more is needed, and the cluster has no more

  Count asked() const { return times(value, units); }
  Count advised() const { return times(new_value, new_units); }
};

// Worked out together, so that fewer CPUs do not take the memory of --mem-per-cpu with them.
struct Resizings {
  Resizing gpus, cpus, memory, time;
};

// Everything is reasonable for a job with no usage record.
Resizings resize(const Job& job);

}  // namespace sbatchlint::rules
