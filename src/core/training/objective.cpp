#include "training/objective.hpp"

namespace limpid {
namespace {

Objective::Vector movable_weights(const Engine& engine) {
  Objective::Vector weights(engine.movable().size());
  for (Eigen::Index i = 0; i < weights.size(); ++i) weights[i] = engine.weights()[engine.movable()[i]];
  return weights;
}

}  // namespace

Objective::Objective(Engine& engine, const OptimiserOptions& options)
    : engine_{engine},
      options_{options},
      rows_{static_cast<double>(engine.all_rows().rows)},
      best_{at(movable_weights(engine))},
      first_loss_{best_.loss} {}

void Objective::move_to(const Vector& weights) {
  for (Eigen::Index i = 0; i < weights.size(); ++i) engine_.weights()[engine_.movable()[i]] = weights[i];
}

Objective::Point Objective::at(Vector weights) {
  move_to(weights);
  const Penalty penalty{.l1 = options_.penalty.l1, .l2 = options_.penalty.l2};
  const double loss = (engine_.forward() + penalty_of(engine_, penalty)) / rows_;
  const Floats& slopes = engine_.backward();
  Vector gradient(weights.size());
  for (Eigen::Index i = 0; i < weights.size(); ++i) {
    const std::size_t position = engine_.movable()[i];
    const double pull = penalty.l2 * weights[i] + std::copysign(penalty.l1, weights[i]);
    gradient[i] = (slopes[position] + (engine_.slot(position).is_bias() ? 0 : pull)) / rows_;
  }
  const bool finite = std::isfinite(loss + gradient.sum());
  return {std::move(weights), std::move(gradient), finite ? loss : std::numeric_limits<double>::infinity()};
}

bool Objective::accept(const Point& point) {
  summary_.diverged = !(point.loss < 1e4 * (first_loss_ + 1));
  if (summary_.diverged || summary_.epochs == options_.epochs) return false;
  if (point.loss < best_.loss) best_ = point;
  move_to(point.weights);
  ++summary_.epochs;
  return (!options_.after_epoch || options_.after_epoch()) && summary_.epochs < options_.epochs &&
         point.gradient.squaredNorm() > 1e-16;
}

OptimiserSummary Objective::finish() {
  move_to(best_.weights);
  summary_.loss = best_.loss * rows_;
  return summary_;
}

}  // namespace limpid
