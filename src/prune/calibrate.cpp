#include "calibrate.hpp"

#include <algorithm>
#include <numbers>

#include "limpid/core/evaluator.hpp"
#include "limpid/core/predict.hpp"
#include "limpid/core/training/optimiser.hpp"
#include "limpid/data/decimal.hpp"

namespace limpid {
namespace {

/// The factor on the log-odds that makes the held-out rows likeliest (temperature scaling; Guo et al., 2017).
double sharpness(const Problem& problem, std::size_t target, std::span<const HeldOut> folds) {
  const TargetColumn& column = problem.targets[target];
  const std::size_t classes = column.column.spec.labels.size();
  std::vector<double> logs;
  Rows rows;
  for (const HeldOut& fold : folds) {
    if (!fold.model->targets[target].odds) continue;
    const std::vector<Answers> answers = predict(*fold.model, *problem.table, fold.rows, Chances::with);
    for (const double chance : answers[target].chances) logs.push_back(std::log(std::max(chance, 1e-12)));
    rows.insert(rows.end(), fold.rows.begin(), fold.rows.end());
  }
  // The pull towards 1 decides where the rows are few or never wrong.
  constexpr double pull = 10;
  double factor = 1;
  for (int step = 0; step < 6; ++step) {
    double slope = pull * (factor - 1);
    double curvature = pull;
    for (std::size_t i = 0; i < rows.size(); ++i) {
      if (column.column.missing(rows[i])) continue;
      double total = 0;
      double mean = 0;
      double square = 0;
      for (const double log : std::span{logs}.subspan(i * classes, classes)) {
        const double odds = std::exp(factor * log);
        total += odds;
        mean += odds * log;
        square += odds * log * log;
      }
      mean /= total;
      const double weight = problem.balanced_weight(column, rows[i]);
      slope += weight * (mean - logs[i * classes + column.column.codes[rows[i]]]);
      curvature += weight * (square / total - mean * mean);
    }
    const double change = std::clamp(-slope / curvature, -factor / 3, factor / 3);
    factor += change;
    if (std::abs(change) < 0.01) break;
  }
  return factor;
}

/// Rounding must not put even odds on a total that falls short of the cut-off.
double rounded_even_odds(const Target& target, double exact, double doubling) {
  if (exact == target.cutoff) return exact;
  for (int power = leading_power(doubling / 3);; --power) {
    const double rounded = round_to_power(exact, power);
    if (rounded != target.cutoff - 1 || rounded == exact) return rounded;
  }
}

/// A plan that gives each output's points times one trainable factor, plus a bias of its own if it `shifts`.
Plan scaling_plan(std::span<const std::vector<double>> points, double centre, double scale, bool shifts) {
  Plan plan{.nodes = std::vector<Node>(points.size()), .outputs = points.size()};
  const std::size_t factor = plan.add({.bias = 1});
  for (std::size_t k = 0; k < points.size(); ++k) {
    auto signal = std::make_shared<Signal>(Floats(padded_rows(points[k].size())));
    std::ranges::transform(points[k], signal->values.begin(), [&](double each) { return (each - centre) / scale; });
    const std::size_t product = plan.add({.fixed_bias = true,
                                          .terms = {{.node = factor, .fixed = true}, {.signal = signal, .fixed = true}},
                                          .is_product = true});
    plan.nodes[k] = {.fixed_bias = !shifts || (points.size() > 1 && k == 0),
                     .terms = {{.node = product, .weight = 1, .fixed = true}}};
  }
  return plan;
}

}  // namespace

void refit_odds(Model& model, const Problem& problem, std::span<const Row> rows) {
  for (std::size_t t = 0; t < model.targets.size(); ++t) {
    Target& target = model.targets[t];
    if (!target.odds) continue;
    std::vector<double> weights;
    for (const Row row : rows) weights.push_back(problem.weights[row]);
    Goal goal{rows.size(),
              {make_head(target.has_cutoff() ? Response::two_classes : Response::many_classes,
                         problem.targets[t].column, rows, weights)}};
    // As if each class had one more row, which keeps rules without a mistake from claiming certainty.
    const double classes = target.classes.size();
    const float doubt = classes / (rows.size() / classes + classes);
    for (Floats& truth : goal.heads[0].truth) {
      for (float& chance : truth) chance = std::lerp(chance, 1 / classes, doubt);
    }
    const std::vector<std::vector<double>> points = unit_values(model.network, target.outputs, *problem.table, rows);
    double scale = 0;
    for (const std::vector<double>& own : points) scale = std::max(scale, spread_of(own).deviation);
    const double centre = target.has_cutoff() ? spread_of(points[0]).mean : 0;
    if (scale == 0) scale = target.odds->doubling / std::numbers::ln2;
    const bool shifts = target.has_cutoff() || problem.roles.balance;
    Plan plan = scaling_plan(points, centre, scale, shifts);
    Engine engine{goal, Engine::Units::plain};
    engine.load(plan);
    optimise(engine, {.method = Method::levenberg_marquardt, .epochs = 30});
    engine.store(plan);
    const double factor = std::max<double>(plan.nodes[plan.outputs].bias, 0.05);
    Odds odds{round_to_digits(scale * std::numbers::ln2 / factor, 2)};
    if (target.has_cutoff())
      odds.even_at = rounded_even_odds(target, centre - plan.nodes[0].bias * scale / factor, odds.doubling);
    for (std::size_t k = 0; k < plan.outputs && shifts && !target.has_cutoff(); ++k)
      odds.factors.push_back(round_to_digits(std::exp(std::clamp(plan.nodes[k].bias, -30.0F, 30.0F)), 2));
    target.odds = odds;
  }
}

void calibrate(Model& model, const Problem& problem, std::span<const HeldOut> folds) {
  for (std::size_t t = 0; t < model.targets.size(); ++t) {
    Target& target = model.targets[t];
    if (!target.odds) continue;
    Odds& odds = *target.odds;
    odds.doubling = round_to_digits(odds.doubling / sharpness(problem, t, folds), 2);
    const std::vector<double>& weights = problem.targets[t].class_weights;
    if (!target.has_cutoff()) {
      for (const double weight : weights) odds.factors.push_back(round_to_digits(1 / weight, 2));
      continue;
    }
    if (!weights.empty()) odds.even_at += odds.doubling * std::log2(weights[1] / weights[0]);
    odds.even_at = rounded_even_odds(target, odds.even_at, odds.doubling);
  }
}

}  // namespace limpid
