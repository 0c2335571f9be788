#include "limpid/core/training/optimiser.hpp"

#include <algorithm>
#include <cmath>

#include "training/methods.hpp"

namespace limpid {

namespace {

struct Optimiser {
  OptimiserSummary (*run)(Engine&, const OptimiserOptions&);
  std::optional<double> usual_rate;
};

const Optimiser& optimiser_for(Method method) {
  static constexpr std::array<Optimiser, method_names.words.size()> optimisers{{
      {run_adam, 0.02},
      {run_lbfgs},
      {run_levenberg_marquardt},
      {run_momentum, 0.1},
      {run_conjugate},
      {run_scaled_conjugate},
      {run_rprop, 0.02},
      {run_quickprop, 0.1},
      {run_delta_bar_delta, 0.1},
  }};
  return optimisers.at(static_cast<std::size_t>(method));
}

}  // namespace

std::optional<double> usual_rate(Method method) { return optimiser_for(method).usual_rate; }

OptimiserSummary optimise(Engine& engine, const OptimiserOptions& options) {
  return optimiser_for(options.method).run(engine, options);
}

double penalty_of(const Engine& engine, const Penalty& penalty) {
  const double reach = penalty.l2_reach * penalty.l2_reach;
  double total = 0;
  for (const std::size_t position : engine.movable()) {
    if (engine.slot(position).is_bias()) continue;
    const double weight = engine.weights()[position];
    const double square = std::isinf(reach) ? weight * weight : reach * std::log1p(weight * weight / reach);
    total += penalty.l1 * std::abs(weight) + penalty.l2 / 2 * square;
  }
  return total;
}

Expansion expand(Engine& engine, const Penalty& penalty) {
  // Keeps a bias finite when its class is absent or perfectly separated.
  constexpr double bias_damping = 1e-3;
  const std::size_t size = engine.movable().size();
  const Floats& gradient = engine.backward();
  Expansion expansion{
      .weights = std::vector<double>(size), .gradient = std::vector<double>(size), .curvature = engine.curvature()};
  for (std::size_t i = 0; i < size; ++i) {
    const std::size_t position = engine.movable()[i];
    const double weight = expansion.weights[i] = engine.weights()[position];
    // Each penalty is replaced by the parabola that touches it from above at this weight.
    const double relative = weight / penalty.l2_reach;
    const double stiffness = penalty.l2 / (1 + relative * relative) + penalty.l1 / std::max(std::abs(weight), 1e-6);
    const bool is_bias = engine.slot(position).is_bias();
    expansion.gradient[i] = gradient[position] + (is_bias ? 0 : stiffness * weight);
    expansion.curvature[i * size + i] += is_bias ? bias_damping : stiffness;
  }
  return expansion;
}

}  // namespace limpid
