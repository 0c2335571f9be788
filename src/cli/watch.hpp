#pragma once

#include <atomic>
#include <chrono>
#include <optional>
#include <stop_token>
#include <thread>

#include "limpid/data/work.hpp"

namespace limpid::cli {

/// Stops long work at Ctrl-C or at a time limit, and shows its progress if standard error is a terminal.
class Watch {
 public:
  /// The limit, in seconds, counts from now.
  explicit Watch(std::optional<double> time_limit);
  ~Watch();
  Watch(const Watch&) = delete;
  Watch& operator=(const Watch&) = delete;

  /// From here on the first Ctrl-C asks the work to stop, and a second one ends the program.
  [[nodiscard]] Work begin(std::optional<std::size_t> threads);

 private:
  void watch(const std::stop_token& finished);

  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  std::optional<double> time_limit_;
  std::stop_source stop_;
  std::atomic<double> progress_ = 0;
  std::jthread watcher_;
};

}  // namespace limpid::cli
