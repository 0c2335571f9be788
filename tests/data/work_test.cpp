#include "limpid/data/work.hpp"

#include <atomic>
#include <catch2/catch_test_macros.hpp>
#include <chrono>
#include <stdexcept>
#include <thread>

using namespace limpid;

TEST_CASE("an error in one task never cuts another's inner loop short") {
  std::atomic<int> short_loops = 0;
  const auto task = [&](std::size_t index) {
    if (index == 1) {
      std::this_thread::sleep_for(std::chrono::milliseconds{5});
      throw std::runtime_error{"failed"};
    }
    std::atomic<int> done = 0;
    parallel_for(50, [&](std::size_t /*inner*/) {
      std::this_thread::sleep_for(std::chrono::milliseconds{1});
      ++done;
    });
    if (done != 50) ++short_loops;
  };
  CHECK_THROWS_AS(parallel_for(2, task), std::runtime_error);
  CHECK(short_loops == 0);
}
