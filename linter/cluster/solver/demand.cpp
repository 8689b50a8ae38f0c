#include "linter/cluster/solver/demand.h"

#include <algorithm>
#include <utility>

namespace sbatchlint::cluster {
namespace {

// Further items are left out, which can only miss an obstacle.
constexpr std::size_t most_resource_needs = 16;

Count amount_of(const Value<Count>& value) {
  return value.known() ? std::clamp(*value.known(), Count{0}, unbounded) : 0;
}

void add_needs(std::vector<ResourceNeed>& needs, const Value<ResourceList>& list, Count ResourceNeed::* per) {
  if (!list.known()) return;
  for (const ResourceAsk& item : *list.known()) {
    auto need = std::ranges::find_if(
        needs, [&](const ResourceNeed& other) { return other.name == item.name && other.type == item.type; });
    if (need == needs.end()) {
      if (needs.size() == most_resource_needs) continue;
      need = needs.insert(needs.end(), {.name = item.name, .type = item.type});
    }
    (*need).*per = std::min(item.count, unbounded);
  }
}

std::vector<ResourceNeed> needs_of(const Request& request) {
  std::vector<ResourceNeed> needs;
  add_needs(needs, request.gpus_per_node, &ResourceNeed::per_node);
  add_needs(needs, request.gres, &ResourceNeed::per_node);
  add_needs(needs, request.gpus_per_job, &ResourceNeed::per_job);
  add_needs(needs, request.gpus_per_socket, &ResourceNeed::per_socket);
  add_needs(needs, request.gpus_per_task, &ResourceNeed::per_task);
  std::erase_if(needs, [](const ResourceNeed& need) {
    return std::max({need.per_job, need.per_node, need.per_socket, need.per_task}) <= 0;
  });
  return needs;
}

void count_nodes(Demand& demand, const Request& request, const Behaviour& behaviour) {
  const Count listed = demand.required_hosts ? demand.required_hosts->count : 0;
  if (const NodeRange* range = request.nodes.known()) {
    demand.min_nodes = std::max(range->min, Count{1});
    demand.max_nodes = std::max(range->max.value_or(range->min), demand.min_nodes);
    if (!behaviour.picks_from_node_list) demand.min_nodes = std::max(demand.min_nodes, listed);
  } else if (listed > 0 && request.nodes.absent()) {
    demand.min_nodes = listed;
  }

  const bool given = request.nodes.known() || (listed > 0 && request.nodes.absent());
  if (given && demand.tasks > 0 && demand.min_nodes <= demand.max_nodes) {
    if (demand.max_nodes != unbounded || demand.tasks < demand.min_nodes) {
      demand.max_nodes = std::min(demand.max_nodes, demand.tasks);
    }
    demand.min_nodes = std::min(demand.min_nodes, demand.tasks);
  } else if (request.nodes.absent() && demand.tasks > 0 && demand.tasks_per_node > 0) {
    demand.min_nodes = divide_up(demand.tasks, demand.tasks_per_node);
  }
  const bool open = request.nodes.unknown() || request.required_nodes.unknown() ||
                    (request.tasks.given() && request.tasks_per_node.unknown()) ||
                    (request.tasks.unknown() && request.tasks_per_node.given());
  demand.min_nodes_stated = given || (behaviour.assumes_one_node && !open);
  if (listed > demand.min_nodes) demand.allowed_hosts = std::exchange(demand.required_hosts, nullptr);
}

bool has_one_node_count(const Demand& demand) {
  return demand.max_nodes == unbounded || demand.max_nodes == demand.min_nodes;
}

void count_tasks(Demand& demand, const Request& request) {
  if (request.tasks.given() || request.nodes.unknown() || !has_one_node_count(demand)) return;
  if (demand.tasks_per_node > 0) {
    demand.tasks = times(demand.min_nodes, demand.tasks_per_node);
  } else if (request.nodes.known() && request.tasks_per_node.absent() &&
             std::max({demand.sockets, demand.cores_per_socket, demand.threads_per_core}) > 0) {
    demand.tasks = demand.min_nodes;
    for (const Count factor : {demand.sockets, demand.cores_per_socket, demand.threads_per_core}) {
      demand.tasks = times(demand.tasks, std::max(factor, Count{1}));
    }
  }
}

void apply_gpu_ratios(Demand& demand, const Request& request) {
  for (const ResourceNeed& need : demand.resources) {
    if (need.per_job > 0 && need.per_node > 0) {
      demand.min_nodes = demand.max_nodes = divide_up(need.per_job, need.per_node);
      demand.min_nodes_stated = true;
    }
    if (need.per_job > 0 && demand.max_nodes != unbounded) {
      demand.max_nodes = std::min(demand.max_nodes, std::max(need.per_job, demand.min_nodes));
    }
    if (need.per_task == 0) continue;
    if (demand.tasks == 0) demand.tasks = need.per_job / need.per_task;
    if (demand.tasks_per_node == 0) demand.tasks_per_node = need.per_node / need.per_task;
    // Slurm works this out before it ties --cpus-per-gpu to a type.
    if (!need.type.empty()) continue;
    demand.cpus_per_task = std::max(demand.cpus_per_task, times(demand.cpus_per_gpu, need.per_task));
  }
  const Count tasks_per_gpu = amount_of(request.tasks_per_gpu);
  if (tasks_per_gpu == 0) return;
  if (request.cpus_per_gpu.absent() && !demand.whole_nodes && !demand.overcommit) {
    demand.cpus_per_gpu = times(tasks_per_gpu, demand.cpus_per_task);
  }
  if (demand.least_gpus() > 0) {
    demand.tasks = times(demand.least_gpus(), tasks_per_gpu);
  } else if (demand.tasks >= tasks_per_gpu && asks_for_gpus(request) == false) {
    demand.resources.push_back({.name = "gpu", .per_job = demand.tasks / tasks_per_gpu});
  }
}

// The default for each CPU or node has to fit even when --mem-per-gpu replaces it afterwards.
void fill_default_memory(Demand& demand, const Request& request, const Partition& partition, const Site& site) {
  const auto setting = [&](std::optional<MiB> value, std::string_view key) {
    return site.fact(value, partition.reported, key);
  };
  const ResourceSettings& settings = partition.settings;
  if (demand.least_gpus() > 0 && settings.default_memory_per_gpu) {
    if (request.memory_per_gpu.given()) return;
    demand.memory_per_gpu = setting(settings.default_memory_per_gpu, "default_memory_per_gpu").value_or(0);
  } else if (settings.default_memory_per_cpu) {
    demand.memory_per_cpu = setting(settings.default_memory_per_cpu, "default_memory_per_cpu").value_or(0);
  } else {
    demand.memory_per_node = setting(settings.default_memory_per_node, "default_memory_per_node");
  }
}

// Slurm does not refuse more memory than MaxMemPerCPU allows: it adds CPUs until the limit holds.
void add_cpus_for_memory(Demand& demand, MiB limit, const Partition& partition, const Site& site) {
  if (demand.memory_per_cpu > limit) {
    const Count factor = divide_up(demand.memory_per_cpu, limit);
    demand.cpus_per_task = times(demand.cpus_per_task, factor);
    demand.memory_per_cpu = divide_up(demand.memory_per_cpu, factor);
    demand.counts_cpus_of_gpus = false;  // Slurm counts again, from the tasks alone
    return;
  }
  if (!demand.memory_per_node) return;
  const Count cpus = divide_up(memory_for_limits(*demand.memory_per_node, partition, site), limit);
  const Count task_cpus = times(demand.cpus_per_task, demand.tasks > 1 ? std::max(demand.tasks_per_node, Count{1}) : 1);
  if (cpus <= std::max(demand.min_cpus_per_node, task_cpus)) return;
  demand.min_cpus_per_node = cpus;
  if (demand.tasks_per_node > 0) {
    demand.cpus_per_task = divide_up(cpus, demand.tasks_per_node);
  } else if (!site.behaviour.rounds_added_cpus) {
    return;
  } else if (demand.tasks > 0) {
    demand.cpus_per_task = divide_up(times(cpus, demand.min_nodes), demand.tasks);
    demand.min_cpus_per_node = times(demand.cpus_per_task, demand.tasks) / demand.min_nodes;
  } else {
    demand.cpus_per_task = cpus;
  }
}

// Whether a job that asks for fewer nodes than its partition's minimum is given that many.
bool takes_minimum(const Demand& demand, Count least_nodes, const Site& site) {
  if (!demand.min_nodes_stated) return true;
  return !enforces_limits(site.cluster) && demand.max_nodes >= least_nodes;
}

}  // namespace

Count Demand::least_tasks_per_node() const {
  if (tasks_per_node > 0) return tasks_per_node;
  return max_nodes == 1 ? std::max(tasks, Count{1}) : 1;
}

// A card that gres.conf binds to no cores counts for every socket, so the sockets do not multiply the need.
Count Demand::least_per_node(const ResourceNeed& need) const {
  return std::max({Count{1}, need.per_node, need.per_socket, times(need.per_task, least_tasks_per_node())});
}

Count Demand::least_per_job(const ResourceNeed& need) const {
  return std::max({need.per_job, times(need.per_task, tasks), times(least_per_node(need), min_nodes)});
}

Count Demand::least_gpus_per_node() const {
  Count gpus = 0;
  for (const ResourceNeed& need : resources) {
    if (need.is_gpu())
      gpus = need.type.empty() ? std::max(gpus, least_per_node(need)) : plus(gpus, least_per_node(need));
  }
  return gpus;
}

Count Demand::least_gpus() const {
  Count gpus = 0;
  for (const ResourceNeed& need : resources) {
    if (need.is_gpu()) gpus = need.type.empty() ? std::max(gpus, least_per_job(need)) : plus(gpus, least_per_job(need));
  }
  return gpus;
}

Count Demand::least_cpus() const {
  if (overcommit) return min_nodes;
  return std::max(times(std::max(tasks, min_nodes), cpus_per_task), times(cpus_per_gpu, least_gpus()));
}

Count Demand::recorded_cpus() const {
  return overcommit || counts_cpus_of_gpus ? least_cpus() : times(std::max(tasks, min_nodes), cpus_per_task);
}

Count Demand::most_nodes_by_resources() const {
  Count nodes = unbounded;
  for (const ResourceNeed& need : resources) {
    const Count total = std::max(need.per_job, times(need.per_task, tasks));
    if (total > 0) nodes = std::min(nodes, total);
  }
  return nodes;
}

MiB memory_for_limits(MiB memory_per_node, const Partition& partition, const Site& site) {
  if (memory_per_node != 0 || partition.groups.empty()) return memory_per_node;
  const NodeGroup& first = site.cluster.node_groups[partition.groups.front()];
  return site.fact(first.memory, first.reported, "memory").value_or(0);
}

Demand demand_of(const Request& request, const Behaviour& behaviour) {
  return demand_of(request, behaviour, NamedHosts(request));
}

Demand demand_of(const Request& request, const Behaviour& behaviour, const NamedHosts& hosts) {
  Demand demand{.tasks = amount_of(request.tasks),
                .tasks_per_node = amount_of(request.tasks_per_node),
                .tasks_per_socket = amount_of(request.tasks_per_socket),
                .tasks_per_core = amount_of(request.tasks_per_core),
                .cpus_per_task = std::max(amount_of(request.cpus_per_task), Count{1}),
                .cpus_per_gpu = amount_of(request.cpus_per_gpu),
                .min_cpus_per_node = amount_of(request.min_cpus_per_node),
                .sockets = amount_of(request.sockets_per_node),
                .cores_per_socket = amount_of(request.cores_per_socket),
                .threads_per_core = amount_of(request.threads_per_core),
                .whole_nodes = request.exclusive.or_default(false).value_or(false),
                .overcommit = request.overcommit.or_default(false).value_or(true),
                .counts_cpus_of_gpus = behaviour.counts_cpus_of_gpus,
                .memory_per_cpu = amount_of(request.memory_per_cpu),
                .memory_per_gpu = amount_of(request.memory_per_gpu),
                .local_disk = amount_of(request.local_disk),
                .resources = needs_of(request)};
  if (request.memory_per_node.known() || (request.memory_per_cpu.known() && demand.memory_per_cpu == 0)) {
    demand.memory_per_node = amount_of(request.memory_per_node);
  }
  if (request.required_nodes.known()) demand.required_hosts = hosts.required;
  if (request.excluded_nodes.known()) demand.excluded_hosts = hosts.excluded;

  count_nodes(demand, request, behaviour);
  count_tasks(demand, request);
  apply_gpu_ratios(demand, request);
  if (request.nodes.absent() && demand.max_nodes == unbounded && demand.tasks > 0) {
    demand.max_nodes = std::max(demand.tasks, demand.min_nodes);
    demand.max_nodes_implied = true;
  }
  return demand;
}

Demand demand_in(const Partition& partition, const Request& request, Demand demand, const Site& site) {
  const auto fact = [&](std::optional<Count> value, std::string_view key) {
    return site.fact(value, partition.reported, key);
  };
  const Count least_nodes = fact(partition.min_nodes, "min_nodes").value_or(1);
  if (takes_minimum(demand, least_nodes, site)) {
    demand.min_nodes = std::max(demand.min_nodes, least_nodes);
    if (demand.max_nodes_implied) demand.max_nodes = std::max(demand.max_nodes, demand.min_nodes);
  }
  if (request.memory_per_node.absent() && request.memory_per_cpu.absent()) {
    fill_default_memory(demand, request, partition, site);
  }
  if (request.cpus_per_task.absent() && request.cpus_per_gpu.absent() && request.tasks_per_gpu.absent()) {
    demand.cpus_per_gpu = fact(partition.settings.default_cpus_per_gpu, "default_cpus_per_gpu").value_or(0);
  }
  if (const auto limit = fact(partition.settings.max_memory_per_cpu, "max_memory_per_cpu"); limit > 0) {
    add_cpus_for_memory(demand, *limit, partition, site);
  }
  return demand;
}

}  // namespace sbatchlint::cluster
