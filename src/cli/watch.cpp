#include "watch.hpp"

#include <unistd.h>

#include <condition_variable>
#include <csignal>
#include <cstdint>
#include <indicators/progress_bar.hpp>
#include <iostream>

namespace limpid::cli {
namespace {

using namespace std::chrono_literals;

/// A signal handler can reach only a global, and may do little more than set it.
std::atomic<bool> interrupted = false;

void on_interrupt(int signal) {
  interrupted = true;
  std::signal(signal, SIG_DFL);
}

}  // namespace

Watch::Watch(std::optional<double> time_limit) : time_limit_{time_limit} {}

Watch::~Watch() { std::signal(SIGINT, SIG_DFL); }

Work Watch::begin(std::optional<std::size_t> threads) {
  std::signal(SIGINT, on_interrupt);
  watcher_ = std::jthread{[this](const std::stop_token& finished) { watch(finished); }};
  return {.threads = threads, .progress = [this](double share) { progress_ = share; }, .stop = stop_.get_token()};
}

void Watch::watch(const std::stop_token& finished) {
  namespace option = indicators::option;
  indicators::ProgressBar bar{option::BarWidth{30}, option::PrefixText{"working "}, option::ShowPercentage{true},
                              option::PostfixText{"Ctrl-C keeps the best so far"}, option::Stream{std::cerr}};
  const bool on_terminal = ::isatty(STDERR_FILENO) != 0;
  std::optional<std::size_t> shown;
  std::mutex mutex;
  std::unique_lock lock{mutex};
  std::condition_variable_any never;
  while (!finished.stop_requested()) {
    const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start_;
    if (interrupted || (time_limit_ && elapsed.count() >= *time_limit_)) stop_.request_stop();
    // Work that ends within a blink needs no bar.
    const auto percent = std::min<std::size_t>(100 * progress_, 99);
    if (on_terminal && elapsed > 300ms && shown != percent) bar.set_progress(shown.emplace(percent));
    never.wait_for(lock, finished, 20ms, [] { return false; });
  }
  if (shown) std::cerr << "\r\033[K" << std::flush;
}

}  // namespace limpid::cli
