#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <limits>
#include <optional>

#include "limpid/core/training/engine.hpp"
#include "limpid/core/training/quadratic.hpp"

namespace limpid {

enum class Method {
  adam,
  lbfgs,
  levenberg_marquardt,
  momentum,
  conjugate,
  scaled_conjugate,
  rprop,
  quickprop,
  delta_bar_delta,
};
inline constexpr EnumNames<Method, 9> method_names{{"adam", "lbfgs", "levenberg-marquardt", "momentum", "conjugate",
                                                    "scaled-conjugate", "rprop", "quickprop", "delta-bar-delta"}};

/// A step size that suits standardised inputs; none for the methods that find their own.
[[nodiscard]] std::optional<double> usual_rate(Method method);

/// Added to the loss summed over all rows, for each movable weight but the biases.
struct Penalty {
  /// Times |w|.
  double l1 = 0;

  /// Times w²/2.
  double l2 = 0;

  /// Beyond this size L2 flattens into a logarithm, so that a weight the data insist on is not held back.
  /// Levenberg-Marquardt only.
  double l2_reach = std::numeric_limits<double>::infinity();
};

struct OptimiserOptions {
  Method method = Method::adam;
  Penalty penalty;

  /// Passes over the rows; for the other methods, iterations.
  std::size_t epochs = 100;

  /// Levenberg-Marquardt stops when a step promises less than this.
  double tolerance = 1e-4;

  /// Its first damping, as a share of each weight's curvature. Small values suit weights that are nearly right.
  double damping = 1;

  /// Adam's step size falls evenly from the first to the last. Other methods that take one start from the first.
  double first_rate = 0.02;
  double last_rate = 0.002;

  /// Adam takes runs of this many rows in random order, so the rows should be shuffled.
  std::size_t batch_rows = 64;
  std::uint64_t seed = 0;

  /// Called after each epoch with the engine at the new weights; false stops the work.
  std::function<bool()> after_epoch;
};

struct OptimiserSummary {
  /// With the penalty. For Adam, as summed during the last epoch.
  double loss = 0;
  std::size_t epochs = 0;

  /// Whether it stopped because the loss blew up.
  bool diverged = false;
};

/// Moves the engine's weights downhill. They never end up non-finite.
OptimiserSummary optimise(Engine& engine, const OptimiserOptions& options);

[[nodiscard]] double penalty_of(const Engine& engine, const Penalty& penalty);

/// The penalised loss around the movable weights, as of the engine's latest `forward` over all rows.
[[nodiscard]] Expansion expand(Engine& engine, const Penalty& penalty);

}  // namespace limpid
