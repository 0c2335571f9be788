// Marquardt, 1963, on the Gauss-Newton matrix of any of the losses.
#include <algorithm>
#include <numeric>

#include "training/methods.hpp"

namespace limpid {

OptimiserSummary run_levenberg_marquardt(Engine& engine, const OptimiserOptions& options) {
  constexpr double least_damping = 1e-6;
  constexpr double most_damping = 1e3;
  const auto penalised_loss = [&] { return engine.forward() + penalty_of(engine, options.penalty); };

  OptimiserSummary summary{.loss = penalised_loss()};
  double damping = std::max(options.damping, least_damping);
  while (summary.epochs < options.epochs) {
    const Expansion expansion = expand(engine, options.penalty);
    const auto move_by = [&](const std::vector<double>& step) {
      for (std::size_t i = 0; i < step.size(); ++i)
        engine.weights()[engine.movable()[i]] = expansion.weights[i] + step[i];
    };
    double gained = 0;
    for (bool moved = false; !moved;) {
      const std::vector<double> step = expansion.newton_step(damping);
      const double promised = -std::inner_product(step.begin(), step.end(), expansion.gradient.begin(), 0.0) / 2;
      if (!(promised > options.tolerance) || damping > most_damping) {
        if (gained != 0) {
          move_by(std::vector<double>(step.size()));
          engine.forward();
        }
        return summary;
      }
      move_by(step);
      gained = summary.loss - penalised_loss();
      moved = gained > 0;
      gained = moved ? gained : -1;
      damping = gained > promised / 4 ? std::max(damping / 10, least_damping) : std::max(damping * 6, 3e-3);
    }
    summary = {summary.loss - gained, summary.epochs + 1};
    // Newton's steps shrink so fast that after a small one the next is not worth its matrix.
    if ((options.after_epoch && !options.after_epoch()) || gained < 10 * options.tolerance) break;
  }
  return summary;
}

}  // namespace limpid
