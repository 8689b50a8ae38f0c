#pragma once

#include <array>
#include <span>

#include "linter/model/placement.h"

// The options of a request that bear on where it fits.
namespace sbatchlint::cluster {

template <typename T>
void make_unknown(Value<T>& value) {
  value = Value<T>::unknown_at(value.origin());
}

inline constexpr std::array resource_options = {&Request::gres, &Request::gpus_per_node, &Request::gpus_per_job,
                                                &Request::gpus_per_socket, &Request::gpus_per_task};

enum class Topic { time, array, memory, disk, resources, cpus, layout, nodes, features, hosts };

struct FitOption {
  Topic topic;
  const Origin* (*origin_in)(const Request&);  // null unless the value is known
  void (*relax)(Request&);
};

// Within a topic, the likelier culprit comes first.
std::span<const FitOption> fit_options();
// The options that are to blame first for an obstacle.
Topic topic_of(Obstacle::Kind kind);

}  // namespace sbatchlint::cluster
