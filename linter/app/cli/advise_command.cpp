#include <optional>

#include "linter/app/cli/clusters.h"
#include "linter/app/cli/commands.h"
#include "linter/app/cli/console.h"
#include "linter/app/cli/settings.h"
#include "linter/base/format.h"
#include "linter/report/advice.h"

namespace sbatchlint::cli {

int advise_gpu(const AdviseArguments& arguments) {
  ScriptSettings named;
  if (!arguments.cluster.empty()) named.cluster = arguments.cluster;
  const auto setup = SettingsFinder(named).setup_for(Source("-", ""));
  if (!setup) return trouble(setup.error().message);
  if (!setup->cluster) return trouble("advice needs a cluster: give --cluster (see `sbatchlint cluster list`)");

  advise::Need need{.ecc = arguments.ecc, .fp64 = arguments.fp64, .busy = arguments.busy};
  std::optional<advise::Estimate> estimate;
  if (!arguments.workload.parameters.empty()) {
    const auto estimated = advise::estimate_memory(arguments.workload);
    if (!estimated) return trouble(estimated.error().message);
    estimate = *estimated;
    need.memory = estimated->high;
  } else if (arguments.gpu_memory.empty()) {
    return trouble("say what the job needs: --gpu-memory 60G, or --params 7B --task inference");
  } else {
    const auto size = parse_gpu_memory(arguments.gpu_memory);
    if (!size) return trouble(size.error().message);
    need.memory = *size;
  }

  const auto advice = advise::choose_cards(*setup->cluster, library().catalogue(), need);
  if (!advice) return trouble(advice.error().message);
  const auto render = arguments.format == "json" ? report::advice_as_json : report::advice_as_text;
  print(render(*advice, estimate ? &*estimate : nullptr));
  return advice->choices.empty() ? exit_findings : exit_clean;
}

Result<MiB> parse_gpu_memory(const std::string& text) {
  const MiB size = parse_size(text).value_or(0);
  if (size <= 0) return Error{strf("--gpu-memory takes a size with its unit, such as 60G, not \"{}\"", text)};
  return size;
}

}  // namespace sbatchlint::cli
