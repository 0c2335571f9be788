#pragma once

#include <span>
#include <stop_token>
#include <vector>

#include "limpid/core/model.hpp"
#include "limpid/core/solved.hpp"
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

  /// With a tolerance or a margin, a row that is solved has no loss, and training ends when all are.
  Standard standard;

  /// Before training, each weight moves at random by up to this much on standardised inputs.
  double shake = 0;

  bool keeps_curves = false;
};

/// Of a number in the target's units, or of the chance of the right class.
struct ErrorSizes {
  double rms = 0;
  double worst = 0;
};

/// One target's errors before training and after each epoch.
struct LearningCurve {
  std::vector<ErrorSizes> training;
  std::vector<ErrorSizes> held_out;
};

struct TrainResult {
  /// With held-out rows, as it was at the epoch that was best on them.
  Model model;

  /// The mean loss on the held-out rows, before training and after each epoch.
  std::vector<double> held_out_losses;

  /// The model's mean loss on the training rows.
  double loss = 0;

  std::size_t epochs = 0;
  std::size_t kept_epoch = 0;
  bool diverged = false;

  /// One for each target, if they were asked for.
  std::vector<LearningCurve> curves;
};

/// Trains the weights of any model. Frozen links, thresholds on columns and whatever only feeds steps stay as they are.
/// Throws Error if the table does not fit the model.
[[nodiscard]] TrainResult train(Model model, const Table& table, const Split& split, const TrainOptions& options,
                                const std::stop_token& stop = {});

/// Moves each movable weight at random by up to `reach`.
void shake(Engine& engine, double reach, Random& random);

}  // namespace limpid
