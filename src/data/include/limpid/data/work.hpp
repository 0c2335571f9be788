#pragma once

#include <cstddef>
#include <functional>
#include <mutex>
#include <optional>
#include <stop_token>

namespace limpid {

/// How long work is run and watched. None of it changes the result of work that is not stopped.
struct Work {
  /// By default, as many as the machine has.
  std::optional<std::size_t> threads;

  /// Called with the share done, from any thread but never from two at once.
  std::function<void(double)> progress;

  /// Stopped work returns the best valid result so far.
  std::stop_token stop;
};

/// Adds up the parts of some work as threads finish them. The work must outlive it.
class Progress {
 public:
  Progress(const Work& work, std::size_t parts) : work_{work}, parts_{parts} {}

  void advance(double parts = 1);

 private:
  const Work& work_;
  std::size_t parts_;
  double done_ = 0;
  std::mutex mutex_;
};

/// Runs `job` with at most this many threads for the `parallel_for` calls inside it.
void with_threads(std::optional<std::size_t> threads, const std::function<void()>& job);

/// Calls `task` for each index below `count`, starting them in ascending order. May be nested.
void parallel_for(std::size_t count, const std::function<void(std::size_t)>& task);

}  // namespace limpid
