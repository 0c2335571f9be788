// Through libLBFGS, whose orthant-wise mode (Andrew and Gao, 2007) takes the L1 penalty.
#include <lbfgs.h>

#include <algorithm>
#include <cmath>
#include <memory>

#include "training/methods.hpp"

namespace limpid {
namespace {

struct Problem {
  Engine* engine;
  const OptimiserOptions* options;

  /// The movable weights, biases first, because the library penalises one run of them.
  std::vector<std::size_t> positions;
  std::size_t biases = 0;
  std::size_t epochs = 0;
  Floats accepted;

  double evaluate(const double* weights, double* gradient, int padded_size) const {
    for (std::size_t i = 0; i < positions.size(); ++i) engine->weights()[positions[i]] = weights[i];
    const double l2 = options->penalty.l2;
    const double loss = engine->forward() + penalty_of(*engine, {.l2 = l2});
    const Floats& slopes = engine->backward();
    std::fill_n(gradient, padded_size, 0);
    for (std::size_t i = 0; i < positions.size(); ++i)
      gradient[i] = slopes[positions[i]] + (i < biases ? 0 : l2 * weights[i]);
    return std::isfinite(loss) ? loss : std::numeric_limits<double>::max();
  }

  bool accept() {
    accepted = engine->weights();
    ++epochs;
    return !options->after_epoch || options->after_epoch();
  }
};

}  // namespace

OptimiserSummary run_lbfgs(Engine& engine, const OptimiserOptions& options) {
  Problem problem{.engine = &engine, .options = &options, .positions = engine.movable(), .accepted = engine.weights()};
  const auto others =
      std::ranges::stable_partition(problem.positions, [&](std::size_t at) { return engine.slot(at).is_bias(); });
  problem.biases = problem.positions.size() - others.size();

  // Vectorised builds of the library want a multiple of 16 weights.
  const int size = static_cast<int>(padded_rows(problem.positions.size()));
  if (size > 0 && options.epochs > 0) {
    const std::unique_ptr<double, decltype(&lbfgs_free)> weights{lbfgs_malloc(size), lbfgs_free};
    std::fill_n(weights.get(), size, 0);
    std::ranges::transform(problem.positions, weights.get(), [&](std::size_t at) { return engine.weights()[at]; });

    lbfgs_parameter_t parameters;
    lbfgs_parameter_init(&parameters);
    parameters.m = 10;
    parameters.max_iterations = static_cast<int>(options.epochs);
    if (options.penalty.l1 > 0 && !others.empty()) {
      parameters.linesearch = LBFGS_LINESEARCH_BACKTRACKING;
      parameters.orthantwise_c = options.penalty.l1;
      parameters.orthantwise_start = static_cast<int>(problem.biases);
      parameters.orthantwise_end = static_cast<int>(problem.positions.size());
    }
    const auto evaluate = [](void* self, const double* x, double* gradient, int count, double /*step*/) {
      return static_cast<Problem*>(self)->evaluate(x, gradient, count);
    };
    const lbfgs_progress_t progress = [](void* self, auto... /*state*/) {
      return static_cast<Problem*>(self)->accept() ? 0 : 1;
    };
    // A failed line search only means that single precision can resolve no further step.
    lbfgs(size, weights.get(), nullptr, evaluate, progress, &problem, &parameters);
  }
  engine.weights() = problem.accepted;
  return {engine.forward() + penalty_of(engine, options.penalty), problem.epochs};
}

}  // namespace limpid
