#include "rules/fit/misfit.h"

namespace sbatchlint::rules::too_many_gpus {
namespace {

using namespace fit;

void check(const Job& job, Findings& out) {
  for (const Case& at : cases_of(job, {Kind::node_resources, Kind::total_resources})) {
    const Obstacle& obstacle = at.obstacle;
    if (obstacle.name == card_memory_resource) {
      const auto [asked, available] = sizes_in_words(obstacle);
      report(out, at,
             strf("the job needs {} of {}, but a card {} has at most {}", asked, obstacle.name, nodes_in_words(at),
                  available),
             "lower gmem, or choose a larger card");
      continue;
    }
    const std::string asked =
        obstacle.name == "gpu" ? count_of(obstacle.asked, "GPU") : strf("{} of {}", obstacle.asked, obstacle.name);
    const bool per_node = obstacle.kind == Kind::node_resources;
    report(out, at,
           strf("the job needs {} {}, but {} {} can give it at most {}", asked, per_node ? "on one node" : "in all",
                per_node ? "a node" : "the nodes", nodes_in_words(at), obstacle.available),
           strf("ask for at most {}{}", obstacle.available, per_node ? " a node" : " in all"));
  }
}

}  // namespace

extern const Rule rule{
    .name = "too-many-gpus", .severity = Severity::error, .outcome = Outcome::rejected, .check = check};

}  // namespace sbatchlint::rules::too_many_gpus
