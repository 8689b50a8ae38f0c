#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "linter/base/release.h"
#include "linter/base/units.h"

namespace sbatchlint {

// One row of rules/data/gpus.toml.
struct GpuModel {
  std::string name;        // "A100 PCIe 80GB"
  std::string short_name;  // "a100"
  std::string label;       // for messages: "A100"
  std::optional<Release> compute_capability;
  MiB memory = 0;
  std::optional<bool> ecc;
};

// Facts that hold on every cluster.
struct Catalogue {
  std::vector<GpuModel> gpus;

  const GpuModel* gpu_named(std::string_view name) const;
  // Every model that a GRES type or feature such as "a100" or "tesla_v100" may stand for.
  std::vector<const GpuModel*> gpus_spelt(std::string_view spelling) const;
};

}  // namespace sbatchlint
