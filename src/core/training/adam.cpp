// Kingma and Ba, 2015.
#include <algorithm>
#include <cmath>

#include "limpid/data/random.hpp"
#include "training/methods.hpp"

namespace limpid {

OptimiserSummary run_adam(Engine& engine, const OptimiserOptions& options) {
  Floats& weights = engine.weights();
  Floats movable(weights.size());
  Floats penalised(weights.size());
  Floats mean(weights.size());
  Floats square(weights.size());
  for (const std::size_t position : engine.movable()) {
    movable[position] = 1;
    penalised[position] = engine.slot(position).is_bias() ? 0 : 1;
  }

  const std::size_t rows = engine.all_rows().rows;
  const std::size_t batch_rows = padded_rows(std::max<std::size_t>(options.batch_rows, 1));
  std::vector<Batch> batches;
  for (std::size_t first = 0; first < rows; first += batch_rows)
    batches.push_back({first, std::min(batch_rows, rows - first)});

  AdamStep step{.gradient_scale = static_cast<float>(batches.size()) / rows,
                .l1 = static_cast<float>(options.penalty.l1 / rows),
                .l2 = static_cast<float>(options.penalty.l2 / rows)};
  const auto all_steps = static_cast<double>(options.epochs * batches.size());
  double steps = 0;
  Random random{options.seed};
  OptimiserSummary summary;
  Floats before;
  while (summary.epochs < options.epochs) {
    before = weights;
    random.shuffle(batches);
    double loss = 0;
    for (const Batch batch : batches) {
      loss += engine.forward(batch);
      step.rate = std::lerp(options.first_rate, options.last_rate, steps++ / all_steps);
      step.mean_correction += (1 - adam_mean_decay) * (1 - step.mean_correction);
      step.square_correction += (1 - adam_square_decay) * (1 - step.square_correction);
      kernels().adam_step(step, engine.backward().data(), movable.data(), penalised.data(), mean.data(), square.data(),
                          weights.data(), weights.size());
    }
    if (!std::isfinite(loss + kernels().sum(weights.data(), weights.size()))) {
      weights = before;
      summary.diverged = true;
      break;
    }
    summary = {loss, summary.epochs + 1};
    if (options.after_epoch && !options.after_epoch()) break;
  }
  summary.loss += penalty_of(engine, options.penalty);
  return summary;
}

}  // namespace limpid
