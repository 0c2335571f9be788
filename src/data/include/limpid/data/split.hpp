#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "limpid/data/table.hpp"

namespace limpid {

struct Split {
  Rows training;
  Rows held_out;
};

/// The columns belong to the caller; null ones do not apply.
struct SplitOptions {
  std::size_t folds = 5;

  /// Each fold gets its share of every category, or of every range of a number.
  const Column* strata = nullptr;

  /// Rows with the same value are held out together. Takes precedence over `strata`.
  const Column* groups = nullptr;

  /// The later half of the rows is held out block by block, and training sees only earlier rows.
  const Column* time = nullptr;

  std::uint64_t seed = 0;
};

/// At most `folds` splits, each with rows on both sides and in the table's order; no row is held out twice.
[[nodiscard]] std::vector<Split> make_splits(std::span<const Row> rows, const SplitOptions& options);

/// At most this many of the rows, evenly spaced.
[[nodiscard]] Rows spaced(std::span<const Row> rows, std::size_t most);

/// Holds out about this share of the rows, and the latest if they are in time. Some are always left for training.
[[nodiscard]] Split hold_out(std::span<const Row> rows, double share, const SplitOptions& options);

}  // namespace limpid
