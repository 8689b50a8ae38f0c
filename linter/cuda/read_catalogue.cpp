#include "linter/cuda/read_catalogue.h"

#include <algorithm>

#include "linter/base/format.h"
#include "linter/base/text.h"
#include "linter/base/toml.h"

namespace sbatchlint::cuda {
namespace {

std::optional<Release> release_at(TomlReader& row, std::string_view key) {
  const auto text = row.text(key);
  if (!text) return std::nullopt;
  const auto release = parse_release(*text);
  if (!release) row.fail(key, strf("{} must be two numbers, such as \"12.0\"", key));
  return release;
}

std::vector<std::string> words_at(TomlReader& row, std::string_view key) {
  const std::string text = row.text(key).value_or("");
  const std::vector<std::string_view> words = split_words(text);
  return {words.begin(), words.end()};
}

std::vector<Target> targets_at(TomlReader& row, std::string_view key) {
  std::vector<Target> targets;
  for (const std::string& name : words_at(row, key)) {
    if (const auto target = parse_target(name)) {
      targets.push_back(*target);
    } else {
      row.fail(key, strf("{} is not the name of a target", name));
    }
  }
  return targets;
}

std::vector<GpuModel> read_slices(TomlReader& row, const GpuModel& card) {
  std::vector<GpuModel> slices;
  const std::vector<std::string> profiles = words_at(row, "mig");
  slices.reserve(profiles.size());
  for (const std::string& profile : profiles) {
    const auto memory = parse_size(std::string_view(profile).substr(profile.rfind('.') + 1));
    if (!memory) row.fail("mig", strf("{} is not a MIG profile such as 1g.10gb", profile));
    slices.push_back({.name = card.name + " " + profile,
                      .short_name = card.short_name + "_" + profile,
                      .label = card.label + " " + profile + " slice",
                      .compute_capability = card.compute_capability,
                      .memory = memory.value_or(0),
                      .ecc = card.ecc,
                      .architecture = card.architecture,
                      .bf16 = card.bf16,
                      .fp8 = card.fp8,
                      .mig_profile = profile});
  }
  return slices;
}

GpuModel read_gpu(TomlReader& row) {
  GpuModel gpu;
  gpu.name = row.required_text("name");
  gpu.label = row.text("label").value_or(gpu.name);
  gpu.spellings = row.texts("spellings");
  gpu.memory = row.size("memory").value_or(0);
  if (gpu.spellings.empty() || gpu.memory == 0) {
    row.fail("name", strf("{} needs spellings and memory", gpu.name));
  } else {
    gpu.short_name = gpu.spellings.front();
  }
  gpu.driver_name = row.text("driver_name").value_or("");
  gpu.architecture = row.required_text("architecture");
  gpu.compute_capability = release_at(row, "compute_capability");
  gpu.gfx = row.text("gfx").value_or("");
  gpu.fp32_tflops = row.number("fp32_tflops");
  gpu.fp64_tflops = row.number("fp64_tflops");
  gpu.bandwidth_gbs = row.number("bandwidth_gbs");
  gpu.ecc = row.flag("ecc");
  gpu.bf16 = row.flag("bf16").value_or(false);
  gpu.fp8 = row.flag("fp8").value_or(false);
  gpu.slices = read_slices(row, gpu);
  return gpu;
}

Toolkit read_toolkit(TomlReader& row, const std::vector<Toolkit>& older) {
  Toolkit toolkit;
  toolkit.release = release_at(row, "release").value_or(Release{});
  if (!older.empty()) {
    if (toolkit.release <= older.back().release) row.fail("release", "toolkits must be listed oldest first");
    toolkit.targets = older.back().targets;
  }
  for (const Target target : targets_at(row, "adds")) toolkit.targets.push_back(target);
  for (const Target target : targets_at(row, "drops")) std::erase(toolkit.targets, target);
  std::ranges::sort(toolkit.targets);
  for (const Target target : targets_at(row, "default_target")) toolkit.default_target = target;
  toolkit.keywords = words_at(row, "keywords");
  toolkit.checks_replaced_arch = row.flag("checks_replaced_arch").value_or(false);
  toolkit.provisional = row.flag("provisional").value_or(false);
  toolkit.min_driver = row.required_text("min_driver");
  toolkit.toolkit_driver = row.text("toolkit_driver").value_or("");
  toolkit.max_gcc = row.count("max_gcc");
  return toolkit;
}

Wheel read_wheel(TomlReader& row) {
  return {.toolkit = release_at(row, "toolkit").value_or(Release{}),
          .first_torch = release_at(row, "first_torch").value_or(Release{}),
          .last_torch = release_at(row, "last_torch").value_or(Release{}),
          .images = targets_at(row, "images")};
}

std::vector<TargetName> read_target_names(TomlReader& file, std::string_view key) {
  std::vector<TargetName> names;
  file.tables(key, [&](TomlReader& table) {
    for (const std::string& name : table.keys()) names.push_back({name, targets_at(table, name)});
  });
  return names;
}

void read_build_systems(TomlReader& file, Catalogue& catalogue) {
  file.tables("wheel", [&](TomlReader& row) { catalogue.wheels.push_back(read_wheel(row)); });
  catalogue.torch_names = read_target_names(file, "torch_names");
  catalogue.kokkos_names = read_target_names(file, "kokkos_names");
  file.tables("toolchains", [&](TomlReader& table) {
    for (const std::string& name : table.keys()) {
      catalogue.toolchains.push_back({name, release_at(table, name).value_or(Release{})});
    }
  });
}

template <typename Read>
std::optional<Error> read_data_file(const std::string& name, const TomlValue& document, Read read) {
  std::vector<Error> errors;
  {
    TomlReader file(document, errors);
    read(file);
  }
  if (errors.empty()) return std::nullopt;
  return Error{errors.front().in_file(name)};
}

}  // namespace

Result<Catalogue> read_catalogue(const TomlValue& gpus_toml, const TomlValue& cuda_toml) {
  Catalogue catalogue;
  const auto read_gpus = [&](TomlReader& file) {
    catalogue.filler_words = file.texts("filler_words");
    catalogue.form_factors = file.texts("form_factors");
    if (const TomlValue* rows = file.any("gpu")) catalogue.gpus.reserve(rows->children.size());
    file.tables("gpu", [&](TomlReader& row) { catalogue.gpus.push_back(read_gpu(row)); });
  };
  const auto read_toolkits = [&](TomlReader& file) {
    file.tables("toolkit",
                [&](TomlReader& row) { catalogue.toolkits.push_back(read_toolkit(row, catalogue.toolkits)); });
    read_build_systems(file, catalogue);
  };
  if (const auto error = read_data_file("gpus.toml", gpus_toml, read_gpus)) return *error;
  if (const auto error = read_data_file("cuda.toml", cuda_toml, read_toolkits)) return *error;
  return catalogue;
}

}  // namespace sbatchlint::cuda
