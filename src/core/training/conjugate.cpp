#include <algorithm>

#include "training/methods.hpp"
#include "training/objective.hpp"

namespace limpid {
namespace {

using Point = Objective::Point;
using Vector = Objective::Vector;

/// Polak and Ribière's direction, or steepest descent where that does not lead downhill.
Vector next_direction(const Vector& direction, const Point& from, const Point& to) {
  const double share = std::max(0.0, to.gradient.dot(to.gradient - from.gradient) / from.gradient.squaredNorm());
  const Vector next = share * direction - to.gradient;
  return next.dot(to.gradient) < 0 ? next : Vector{-to.gradient};
}

/// Brackets a place where the slope along `direction` nearly vanishes, by secants. `length` is the first guess,
/// and becomes the step taken.
Point search_line(Objective& objective, const Point& from, const Vector& direction, double& length) {
  const double first_slope = from.gradient.dot(direction);
  Point best = from;
  double low = 0;
  double low_slope = first_slope;
  double high = std::numeric_limits<double>::infinity();
  double trial = length;
  for (int attempt = 0; attempt < 12; ++attempt) {
    Point point = objective.at(from.weights + trial * direction);
    const double slope = point.gradient.dot(direction);
    const bool lower = point.loss < best.loss;
    if (lower) std::tie(best, length) = std::pair{std::move(point), trial};
    if (lower && std::abs(slope) < -0.2 * first_slope) break;
    const double secant = slope > low_slope ? low + (trial - low) * low_slope / (low_slope - slope) : 4 * trial;
    if (lower && slope < 0) {
      std::tie(low, low_slope) = std::pair{trial, slope};
    } else {
      high = trial;
    }
    trial = std::isinf(high) ? std::clamp(secant, 1.2 * trial, 4 * trial)
            : secant < high  ? std::clamp(secant, std::lerp(low, high, 0.1), std::lerp(low, high, 0.9))
                             : std::lerp(low, high, 0.3);
  }
  return best;
}

}  // namespace

OptimiserSummary run_conjugate(Engine& engine, const OptimiserOptions& options) {
  Objective objective{engine, options};
  Point point = objective.start();
  Vector direction = -point.gradient;
  for (double length = 1;;) {
    Point next = search_line(objective, point, direction, length);
    if (!(next.loss < point.loss) || !objective.accept(next)) return objective.finish();
    const double slope = point.gradient.dot(direction);
    direction = next_direction(direction, point, next);
    point = std::move(next);
    length *= std::clamp(slope / point.gradient.dot(direction), 0.1, 10.0);
  }
}

// Møller, 1993: a damped estimate of the curvature along the direction takes the place of the line search.
OptimiserSummary run_scaled_conjugate(Engine& engine, const OptimiserOptions& options) {
  Objective objective{engine, options};
  Point point = objective.start();
  Vector direction = -point.gradient;
  double damping = 1e-3;
  for (bool goes_on = direction.squaredNorm() > 0; goes_on;) {
    const double squared_length = direction.squaredNorm();
    const double slope = point.gradient.dot(direction);
    // Far wider than Møller's, since gradients are in single precision.
    const double probe = 1e-2 / std::sqrt(squared_length);
    const double curvature =
        std::abs((objective.at(point.weights + probe * direction).gradient - point.gradient).dot(direction)) / probe;
    goes_on = false;
    while (damping < 1e6) {
      const double length = -slope / (curvature + damping * squared_length);
      Point next = objective.at(point.weights + length * direction);
      const double kept_promise = (point.loss - next.loss) / (-length * slope / 2);
      if (!(kept_promise > 0)) {
        damping = std::max(4 * damping, 1e-4);
        continue;
      }
      damping *= kept_promise > 0.75 ? 0.25 : kept_promise < 0.25 ? 4 : 1;
      goes_on = objective.accept(next);
      direction = next_direction(direction, point, next);
      point = std::move(next);
      break;
    }
  }
  return objective.finish();
}

}  // namespace limpid
