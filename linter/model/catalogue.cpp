#include "linter/model/catalogue.h"

#include "linter/base/text.h"

namespace sbatchlint {

const GpuModel* Catalogue::gpu_named(std::string_view name) const {
  for (const GpuModel& gpu : gpus) {
    if (equal_ignoring_case(gpu.name, name)) return &gpu;
  }
  return nullptr;
}

std::vector<const GpuModel*> Catalogue::gpus_spelt(std::string_view spelling) const {
  std::vector<const GpuModel*> found;
  for (const GpuModel& gpu : gpus) {
    if (equal_ignoring_case(gpu.short_name, spelling)) found.push_back(&gpu);
  }
  return found;
}

}  // namespace sbatchlint
