#pragma once

#include "limpid/data/random.hpp"
#include "limpid/prune/design.hpp"
#include "problem.hpp"

namespace limpid {

/// A unit that shows a column to a dense network, and the size of its values.
struct Feed {
  UnitId unit{};
  double spread = 1;
};

/// Adds a centred number, or a test for each common category, and a test for gaps; nothing for a constant column.
std::vector<Feed> add_feeds(Network& network, const Column& column, std::span<const Row> rows);

/// Builds dense networks on the inputs of a problem, which must outlive it.
class DenseBuilder {
 public:
  DenseBuilder(const Problem& problem, std::span<const Row> training);

  [[nodiscard]] std::size_t inputs() const { return feeds_.size(); }
  [[nodiscard]] std::size_t outputs() const;

  /// Links and biases. Throws Error past the limit.
  [[nodiscard]] std::size_t weights(std::span<const std::size_t> layers, bool cascade) const;

  /// With small random weights.
  [[nodiscard]] Model build(std::span<const std::size_t> layers, const Design& design, Random random) const;

 private:
  Model empty_;
  std::vector<Feed> feeds_;
  std::vector<Spread> target_spreads_;
};

}  // namespace limpid
