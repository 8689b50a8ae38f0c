#include "linter/app/cli/clusters.h"
#include "linter/app/cli/commands.h"
#include "linter/app/cli/console.h"
#include "linter/base/format.h"
#include "linter/report/cluster_summary.h"

namespace sbatchlint::cli {

int list_clusters() {
  for (const std::string& name : library().builtin_names()) {
    const auto cluster = library().builtin(name);
    if (!cluster) return trouble(cluster.error().message);
    print(
        strf("{:<10} {:<6} {}\n", name, (*cluster)->scheduler == Scheduler::lsf ? "LSF" : "Slurm", (*cluster)->title));
  }
  return exit_clean;
}

int show_cluster(const std::string& name) {
  const auto cluster = find_cluster(name);
  if (!cluster) return trouble(cluster.error().message);
  if (!*cluster) return trouble("\"none\" is not a cluster; see `sbatchlint cluster list`");
  print(report::cluster_summary(**cluster));
  return exit_clean;
}

}  // namespace sbatchlint::cli
