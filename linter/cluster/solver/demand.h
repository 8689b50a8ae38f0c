#pragma once

#include <optional>
#include <string>
#include <vector>

#include "linter/cluster/solver/named_hosts.h"
#include "linter/cluster/solver/site.h"

namespace sbatchlint::cluster {

// All that a job asks of one generic resource of one type. A count of 0 is not asked for.
struct ResourceNeed {
  std::string name;
  std::string type;
  Count per_job = 0;
  Count per_node = 0;
  Count per_socket = 0;
  Count per_task = 0;

  bool is_gpu() const { return name == "gpu"; }
};

// A request in numbers, with what one option implies for another worked out as sbatch does.
// Whatever is unknown has its least demanding value, and 0 is not asked for.
struct Demand {
  Count min_nodes = 1;
  Count max_nodes = unbounded;
  bool min_nodes_stated = false;  // the partition's minimum is checked against it, and does not replace it
  bool max_nodes_implied = false;

  Count tasks = 0;
  Count tasks_per_node = 0;
  Count tasks_per_socket = 0;
  Count tasks_per_core = 0;
  Count cpus_per_task = 1;
  Count cpus_per_gpu = 0;
  Count min_cpus_per_node = 0;
  Count sockets = 0;
  Count cores_per_socket = 0;
  Count threads_per_core = 0;
  bool whole_nodes = false;
  bool overcommit = false;
  bool counts_cpus_of_gpus = false;
  bool pools_job_resources = false;  // what is asked for the whole job may come from nodes that it does not get

  std::optional<MiB> memory_per_node;  // 0 is all of it
  MiB memory_per_cpu = 0;
  MiB memory_per_gpu = 0;
  MiB local_disk = 0;

  std::vector<ResourceNeed> resources;
  SharedHosts required_hosts;  // the job gets all of these
  SharedHosts allowed_hosts;   // the job gets no others
  SharedHosts excluded_hosts;

  Count least_tasks_per_node() const;
  Count least_per_node(const ResourceNeed& need) const;
  Count least_per_job(const ResourceNeed& need) const;
  Count least_gpus_per_node() const;
  Count least_gpus() const;
  Count least_cpus() const;
  // What the scheduler compares with the CPUs of a whole partition. It may leave out --cpus-per-gpu.
  Count recorded_cpus() const;
  // Each node needs one of whatever is asked for the whole job or for each task.
  Count most_nodes_by_resources() const;
};

// As Slurm does, this takes --mem=0 to be the memory of the partition's first node. 0 when that is unknown.
MiB memory_for_limits(MiB memory_per_node, const Partition& partition, const Site& site);

Demand demand_of(const Request& request, const Behaviour& behaviour);
// `hosts` are those of the request, or of the one that it relaxes.
Demand demand_of(const Request& request, const Behaviour& behaviour, const NamedHosts& hosts);
// With the partition's defaults filled in, and CPUs added to keep within its memory limit for each.
Demand demand_in(const Partition& partition, const Request& request, Demand demand, const Site& site);

}  // namespace sbatchlint::cluster
