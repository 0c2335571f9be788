#include "limpid/data/work.hpp"

#include <tbb/info.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <algorithm>
#include <atomic>
#include <utility>

namespace limpid {
namespace {

/// Starting TBB takes milliseconds, which a small job on one thread would notice.
thread_local bool single_threaded = false;

}  // namespace

void Progress::advance(double parts) {
  const std::scoped_lock lock{mutex_};
  if (work_.progress) work_.progress(std::min((done_ += parts) / parts_, 1.0));
}

void with_threads(std::optional<std::size_t> threads, const std::function<void()>& job) {
  struct Restore {
    bool before;
    ~Restore() { single_threaded = before; }
  } const restore{std::exchange(single_threaded, threads == 1)};
  if (single_threaded || !threads) return job();
  const std::size_t available = tbb::info::default_concurrency();
  tbb::task_arena{static_cast<int>(std::clamp<std::size_t>(*threads, 1, available))}.execute(job);
}

void parallel_for(std::size_t count, const std::function<void(std::size_t)>& task) {
  if (single_threaded || count < 2) {
    for (std::size_t i = 0; i < count; ++i) task(i);
    return;
  }
  std::atomic<std::size_t> next = 0;
  // Or else an error in an outer task would make this return with some of its tasks silently skipped.
  tbb::task_group_context own{tbb::task_group_context::isolated};
  tbb::parallel_for(std::size_t{0}, count, [&](std::size_t /*turn*/) { task(next++); }, tbb::simple_partitioner{}, own);
}

}  // namespace limpid
