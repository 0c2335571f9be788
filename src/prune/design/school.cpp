#include "design/school.hpp"

#include <algorithm>

namespace limpid {
namespace {

/// Beyond this, small batches get further in the same time than steps over all rows do.
constexpr std::size_t most_rows_at_once = 20'000;

}  // namespace

School::School(const Problem& posed, Split rows, std::stop_token stop)
    : problem{posed},
      split{std::move(rows)},
      builder{problem, split.training},
      weights_{problem.row_weights()},
      stop_{std::move(stop)} {}

Method School::method_for(const Design& design) const {
  return design.method.value_or(split.training.size() > most_rows_at_once || design.rate ? Method::adam
                                                                                         : Method::lbfgs);
}

double School::loss_of(const TrainResult& result) {
  return result.held_out_losses.empty() ? result.loss : result.held_out_losses[result.kept_epoch];
}

TrainResult School::start(std::span<const std::size_t> layers, const Design& design, std::uint64_t seed) const {
  const Method method = method_for(design);
  const double rate = design.rate.value_or(usual_rate(method).value_or(0));
  const double decay = design.decay.value_or(design.standard.is_stated()                ? 0.001
                                             : problem.targets[0].task == Task::numbers ? 0.05
                                                                                        : 0.3);
  const bool is_large = split.training.size() > most_rows_at_once;
  TrainOptions options{
      .optimiser = {.method = method,
                    .penalty = {.l2 = decay},
                    .epochs = design.epochs,
                    .tolerance = 1e-7,
                    .first_rate = rate / (is_large && !design.rate ? 4 : 1),
                    .last_rate = rate / 10,
                    .batch_rows = is_large ? 256U : 64U,
                    .seed = seed},
      .patience = is_large && method == Method::adam ? 5 : std::max<std::size_t>(design.epochs / 5, 20),
      .row_weights = weights_,
      .standard = design.standard,
      .keeps_curves = true};
  TrainResult best = train(builder.build(layers, design, Random{seed, 1}), *problem.table, split, options, stop_);
  for (std::size_t shake = 0; shake < design.shakes && best.loss > 1e-9 && !stopped(); ++shake) {
    options.shake = std::exp2(shake % 3);
    ++options.optimiser.seed;
    TrainResult next = train(best.model, *problem.table, split, options, stop_);
    if (!(loss_of(next) < loss_of(best))) continue;
    // The curves run on from the epoch that was shaken.
    const auto prepend = [&](auto& later, const auto& earlier) {
      later.insert(later.begin(), earlier.begin(), earlier.begin() + std::min(best.kept_epoch + 1, earlier.size()));
    };
    for (std::size_t t = 0; t < next.curves.size(); ++t) {
      prepend(next.curves[t].training, best.curves[t].training);
      prepend(next.curves[t].held_out, best.curves[t].held_out);
    }
    prepend(next.held_out_losses, best.held_out_losses);
    next.kept_epoch += best.kept_epoch + 1;
    best = std::move(next);
  }
  return best;
}

}  // namespace limpid
