#pragma once

#include <vector>

#include "linter/model/cluster.h"

namespace sbatchlint::advise {

// Room for the CUDA context, fragmentation and a peak that the measurement missed.
constexpr Count headroom_percent = 25;

constexpr MiB with_headroom(MiB need) { return divide_up(need * (100 + headroom_percent), 100); }

// The cluster's cards of at least this much memory, smallest first.
std::vector<const GpuType*> cards_of_at_least(const Cluster& cluster, MiB memory);

// The cards that make one of `card_memory` oversized: they hold the need with headroom in at most 60% of that.
std::vector<const GpuType*> much_smaller_cards(const Cluster& cluster, MiB need, MiB card_memory);

}  // namespace sbatchlint::advise
