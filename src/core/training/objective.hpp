#pragma once

#include <Eigen/Core>

#include "limpid/core/training/optimiser.hpp"

namespace limpid {

/// The penalised loss of a mean row as a function of the movable weights, for methods that take all rows at once.
/// It keeps the best weights that it has been told of. The engine and the options must outlive it.
class Objective {
 public:
  using Vector = Eigen::VectorXd;

  struct Point {
    Vector weights;
    Vector gradient;
    double loss = 0;
  };

  Objective(Engine& engine, const OptimiserOptions& options);

  [[nodiscard]] const Point& start() const { return best_; }

  /// The loss is infinite where it or its gradient is not finite.
  [[nodiscard]] Point at(Vector weights);

  /// Ends an epoch at this point. Returns whether to go on.
  bool accept(const Point& point);

  /// Leaves the engine at the best point.
  OptimiserSummary finish();

 private:
  void move_to(const Vector& weights);

  Engine& engine_;
  const OptimiserOptions& options_;
  double rows_;
  Point best_;
  double first_loss_;
  OptimiserSummary summary_;
};

}  // namespace limpid
