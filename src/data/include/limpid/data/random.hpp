#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

namespace limpid {

/// The SplitMix64 finaliser: every input bit affects every output bit.
[[nodiscard]] constexpr std::uint64_t scramble(std::uint64_t bits) {
  bits = (bits ^ (bits >> 30U)) * 0xbf58476d1ce4e5b9U;
  bits = (bits ^ (bits >> 27U)) * 0x94d049bb133111ebU;
  return bits ^ (bits >> 31U);
}

/// SplitMix64 with its own distributions, since those of standard libraries differ from each other.
class Random {
 public:
  /// Each unit of work passes its index as `stream`, so that the order of work changes nothing.
  explicit Random(std::uint64_t seed, std::uint64_t stream = 0) : state_{scramble(scramble(seed + 1) + stream)} {}

  std::uint64_t bits() { return scramble(state_ += 0x9e3779b97f4a7c15U); }

  std::size_t below(std::size_t limit) { return bits() % limit; }

  double uniform(double low = 0, double high = 1) {
    return low + (high - low) * (static_cast<double>(bits() >> 11U) * 0x1p-53);
  }

  template <typename T>
  void shuffle(std::vector<T>& items) {
    for (std::size_t left = items.size(); left > 1; --left) std::swap(items[left - 1], items[below(left)]);
  }

 private:
  std::uint64_t state_;
};

}  // namespace limpid
