#include "limpid/core/training/train.hpp"

#include <algorithm>

#include "limpid/core/training/compiler.hpp"
#include "limpid/data/error.hpp"

namespace limpid {
namespace {

/// The loss vanishes a little inside the standard, so that rows cross its edge instead of creeping up to it.
void apply_standard(Compiler& compiler, const Model& model, const Standard& standard) {
  for (std::size_t t = 0; t < model.targets.size(); ++t) {
    Head& head = compiler.goal.heads[t];
    if (head.response == Response::number && standard.tolerance) head.slack = 0.9 * *standard.tolerance / head.scale;
    if (!head.predicts_number() && standard.margin > 0)
      head.slack = 1.1 * standard.margin / compiler.sum_scale(model.targets[t].outputs[0]);
  }
}

/// As of the engine's latest `forward`, which was over `batch`.
ErrorSizes error_sizes(const Engine& engine, Batch batch, const Head& head, std::size_t first_output) {
  ErrorSizes sizes;
  double rows = 0;
  for (std::size_t i = 0; i < batch.rows; ++i) {
    if (head.weights[batch.first + i] == 0) continue;
    double error = 0;
    for (std::size_t k = 0; k < head.truth.size(); ++k)
      error = std::max<double>(error, std::abs(engine.expected(first_output + k)[i] - head.truth[k][batch.first + i]));
    sizes = {sizes.rms + error * error, std::max(sizes.worst, error)};
    rows += 1;
  }
  return {std::sqrt(sizes.rms / std::max(rows, 1.0)) * head.scale, sizes.worst * head.scale};
}

}  // namespace

void shake(Engine& engine, double reach, Random& random) {
  for (const std::size_t position : engine.movable()) engine.weights()[position] += random.uniform(-reach, reach);
}

TrainResult train(Model model, const Table& table, const Split& split, const TrainOptions& options,
                  const std::stop_token& stop) {
  validate(model);
  if (split.training.empty()) throw Error{"there are no rows to train on."};
  // The held-out rows follow the training ones from a block of their own, so both share signals and scaling.
  Random random{options.optimiser.seed};
  Rows rows = split.training;
  random.shuffle(rows);
  while (rows.size() % row_block != 0) rows.push_back(rows[rows.size() - split.training.size()]);
  const Batch training{0, rows.size()};
  const Batch held_out{rows.size(), padded_rows(split.held_out.size())};
  rows.insert(rows.end(), split.held_out.begin(), split.held_out.end());
  std::vector<double> weights;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    const bool filler = i >= split.training.size() && i < held_out.first;
    weights.push_back(filler ? 0 : options.row_weights.empty() ? 1 : options.row_weights[rows[i]]);
  }

  Compiler compiler{model, table, std::move(rows), weights};
  const Plan plan = compiler.compile(model, Allowed::ends_on_one);
  apply_standard(compiler, model, options.standard);
  Goal training_goal = compiler.goal;
  training_goal.rows = training.rows;
  Engine engine{training_goal, Engine::Units::plain};
  Engine judge{compiler.goal, Engine::Units::plain};
  engine.load(plan);
  judge.load(plan);
  if (options.shake > 0) shake(engine, options.shake, random);

  TrainResult result{.curves = std::vector<LearningCurve>(options.keeps_curves ? model.targets.size() : 0)};
  const auto mean_loss = [&](Batch batch, std::size_t count, std::vector<ErrorSizes> LearningCurve::* curve) {
    const double loss = judge.forward(batch) / count;
    for (std::size_t t = 0, output = 0; t < result.curves.size(); output += model.targets[t++].outputs.size())
      (result.curves[t].*curve).push_back(error_sizes(judge, batch, compiler.goal.heads[t], output));
    return loss;
  };
  const bool can_finish = std::ranges::all_of(compiler.goal.heads, [](const Head& head) { return !!head.slack; });
  std::vector<double>& losses = result.held_out_losses;
  Floats best;
  const auto is_improving = [&] {
    judge.weights() = engine.weights();
    const bool finished = (options.keeps_curves || can_finish) &&
                          mean_loss(training, split.training.size(), &LearningCurve::training) < 1e-9;
    if (held_out.rows > 0) losses.push_back(mean_loss(held_out, split.held_out.size(), &LearningCurve::held_out));
    if (best.empty() || losses.empty() || losses.back() <= losses[result.kept_epoch]) {
      result.kept_epoch = result.epochs;
      best = engine.weights();
    }
    return !finished && result.epochs - result.kept_epoch < options.patience;
  };
  is_improving();
  OptimiserOptions optimiser = options.optimiser;
  optimiser.after_epoch = [&] {
    ++result.epochs;
    const bool wanted = !options.optimiser.after_epoch || options.optimiser.after_epoch();
    return is_improving() && wanted && !stop.stop_requested();
  };
  result.diverged = optimise(engine, optimiser).diverged;
  if (!losses.empty()) engine.weights() = best;
  result.loss = engine.forward() / split.training.size();
  compiler.write_back(engine, model.network);

  for (Target& target : model.targets) target.certainties.clear();
  record_split(model, table, split);
  model.measured.reset();
  result.model = std::move(model);
  return result;
}

}  // namespace limpid
