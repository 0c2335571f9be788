#pragma once

#include <span>
#include <stop_token>
#include <vector>

#include "limpid/core/model.hpp"
#include "limpid/core/training/optimiser.hpp"
#include "limpid/data/split.hpp"

namespace limpid {

struct TrainOptions {
  /// Penalties apply to weights on standardised inputs and targets.
  OptimiserOptions optimiser;

  /// With held-out rows, training stops after this many epochs without a better loss on them.
  std::size_t patience = 20;

  /// One for each row of the table; empty means all 1.
  std::span<const double> row_weights;
};

struct TrainResult {
  /// With held-out rows, as it was at the epoch that was best on them.
  Model model;

  /// The mean loss on the held-out rows, before training and after each epoch.
  std::vector<double> held_out_losses;
};

/// Trains the weights of any model. Frozen links, thresholds on columns and whatever only feeds steps stay as they are.
/// Throws Error if the table does not fit the model.
[[nodiscard]] TrainResult train(Model model, const Table& table, const Split& split, const TrainOptions& options,
                                const std::stop_token& stop = {});

}  // namespace limpid
