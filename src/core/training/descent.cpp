// Methods that step once for each gradient over all rows, without looking where the step lands.
#include "training/methods.hpp"
#include "training/objective.hpp"

namespace limpid {
namespace {

using Array = Eigen::ArrayXd;

/// `next_step` is given the gradient, the one before it and the step between them.
OptimiserSummary descend(Engine& engine, const OptimiserOptions& options, auto next_step) {
  Objective objective{engine, options};
  Objective::Point point = objective.start();
  Array previous = Array::Zero(point.weights.size());
  Array step = previous;
  do {
    step = Array{next_step(point.gradient.array(), previous, step)};
    previous = point.gradient;
    point = objective.at(point.weights + step.matrix());
  } while (objective.accept(point));
  return objective.finish();
}

}  // namespace

// Polyak, 1964.
OptimiserSummary run_momentum(Engine& engine, const OptimiserOptions& options) {
  return descend(engine, options, [&](const Array& gradient, const Array& /*previous*/, const Array& step) -> Array {
    return 0.9 * step - options.first_rate * gradient;
  });
}

// Riedmiller and Braun, 1993, without backtracking (Igel and Hüsken, 2000).
OptimiserSummary run_rprop(Engine& engine, const OptimiserOptions& options) {
  Array sizes = Array::Constant(engine.movable().size(), options.first_rate);
  return descend(engine, options, [&](const Array& gradient, const Array& /*previous*/, const Array& step) -> Array {
    const Array agreement = -gradient * step;
    sizes = (agreement > 0).select((1.2 * sizes).min(1.0), (agreement < 0).select((0.5 * sizes).max(1e-7), sizes));
    return (agreement < 0).select(0.0, -gradient.sign() * sizes);
  });
}

// Fahlman, 1988: each weight jumps to the minimum of the parabola through its last two slopes.
OptimiserSummary run_quickprop(Engine& engine, const OptimiserOptions& options) {
  return descend(engine, options, [&](const Array& gradient, const Array& previous, const Array& last) -> Array {
    constexpr double most_growth = 1.75;
    Array step = -options.first_rate * gradient;
    for (Eigen::Index i = 0; i < step.size(); ++i) {
      if (last[i] == 0) continue;
      const bool downhill = gradient[i] * last[i] < 0;
      const bool flattens = (gradient[i] - previous[i]) * last[i] > 0;
      const double factor = flattens   ? std::clamp(gradient[i] / (previous[i] - gradient[i]), -1.0, most_growth)
                            : downhill ? most_growth
                                       : -1;
      step[i] = factor * last[i] + (downhill ? step[i] : 0);
    }
    return step.max(-0.3).min(0.3);
  });
}

// Jacobs, 1988: a weight's rate grows while its slope keeps to the sign of its recent mean.
OptimiserSummary run_delta_bar_delta(Engine& engine, const OptimiserOptions& options) {
  Array rates = Array::Constant(engine.movable().size(), options.first_rate);
  Array mean = Array::Zero(rates.size());
  return descend(
      engine, options, [&](const Array& gradient, const Array& /*previous*/, const Array& /*step*/) -> Array {
        const Array agreement = gradient * mean;
        rates = (agreement > 0).select(rates + 0.3 * options.first_rate, (agreement < 0).select(0.7 * rates, rates));
        mean = 0.7 * mean + 0.3 * gradient;
        return -rates * gradient;
      });
}

}  // namespace limpid
