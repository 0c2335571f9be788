#pragma once

#include <array>
#include <vector>

#include "workshop.hpp"

namespace limpid {

/// The nearest training rows to some row, nearest first.
struct Neighbours {
  static constexpr std::size_t most = 24;

  std::array<Row, most> rows{};

  /// Squared.
  std::array<float, most> distances{};
  std::size_t count = 0;
};

/// For each of `rows`, its neighbours among the workshop's. A column counts for more the more it says on its own.
[[nodiscard]] std::vector<Neighbours> find_neighbours(Workshop& shop, std::span<const Row> rows);

/// A probabilistic neural network (Specht, 1990): a Gaussian kernel on each neighbour votes for its answer. Returns,
/// for each of the problem's rows, the chance of each class or the standardised number. `trust` is by row of the table.
/// The kernels have the width that is best on these same rows, of a few.
[[nodiscard]] std::vector<float> parzen_answers(const Problem& problem, std::span<const Neighbours> neighbours,
                                                std::span<const float> trust);

}  // namespace limpid
