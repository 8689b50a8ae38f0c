#pragma once

#include <algorithm>
#include <condition_variable>
#include <mutex>
#include <optional>
#include <system_error>
#include <thread>
#include <vector>

namespace sbatchlint::cli {

// `jobs` is the user's choice, or 0. Login nodes are shared, so the default does not take all of a large one.
inline std::size_t thread_count(unsigned jobs, std::size_t pieces_of_work) {
  constexpr unsigned most_by_default = 8;
  if (jobs == 0 && pieces_of_work > 1) jobs = std::min(std::thread::hardware_concurrency(), most_by_default);
  return std::clamp<std::size_t>(jobs, 1, std::max<std::size_t>(pieces_of_work, 1));
}

// Calls `work(index)` for each index below `count` on up to `jobs` threads, and hands the results to `deliver`
// one at a time, in order. Workers stay within a window of the oldest undelivered result, which bounds memory.
template <typename Work, typename Deliver>
void run_in_order(std::size_t count, unsigned jobs, Work work, Deliver deliver) {
  std::vector<std::optional<decltype(work(0))>> window(std::min<std::size_t>(count, 512));
  std::mutex mutex;
  std::condition_variable window_moved;
  std::size_t started = 0;
  std::size_t delivered = 0;

  const auto take_work = [&] {
    std::unique_lock lock(mutex);
    while (started < count) {
      const std::size_t index = started++;
      window_moved.wait(lock, [&] { return index < delivered + window.size(); });
      lock.unlock();
      auto result = work(index);
      lock.lock();
      window[index % window.size()] = std::move(result);
      for (; window[delivered % window.size()]; ++delivered) {
        deliver(*window[delivered % window.size()]);
        window[delivered % window.size()].reset();
      }
      window_moved.notify_all();
    }
  };
  std::vector<std::jthread> others;
  try {
    for (std::size_t left = thread_count(jobs, count) - 1; left > 0; --left) others.emplace_back(take_work);
  } catch (const std::system_error&) {  // NOLINT(bugprone-empty-catch): under a limit on threads, fewer will do
  }
  take_work();
}

}  // namespace sbatchlint::cli
