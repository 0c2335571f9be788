#pragma once

#include <cstddef>
#include <new>
#include <vector>

namespace limpid {

/// Kernels work on whole blocks of this many rows. Rows added to fill a block have no weight.
inline constexpr std::size_t row_block = 32;

[[nodiscard]] constexpr std::size_t padded_rows(std::size_t rows) {
  return (rows + row_block - 1) / row_block * row_block;
}

/// Alignment keeps results from depending on where memory happened to lie.
template <typename T>
struct CacheAligned {
  using value_type = T;
  static constexpr std::align_val_t alignment{64};

  CacheAligned() = default;
  template <typename Other>
  explicit CacheAligned(const CacheAligned<Other>& /*other*/) {}

  T* allocate(std::size_t count) { return static_cast<T*>(::operator new(count * sizeof(T), alignment)); }
  void deallocate(T* memory, std::size_t /*count*/) { ::operator delete(memory, alignment); }
  bool operator==(const CacheAligned&) const = default;
};

using Floats = std::vector<float, CacheAligned<float>>;

}  // namespace limpid
