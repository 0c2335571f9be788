#include "calibrate.hpp"

#include <algorithm>

#include "limpid/core/predict.hpp"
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

}  // namespace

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
    // Rounding must not put even odds on a total that falls short of the cut-off.
    const double exact = odds.even_at;
    for (int power = leading_power(odds.doubling / 3); exact != target.cutoff; --power) {
      odds.even_at = round_to_power(exact, power);
      if (odds.even_at != target.cutoff - 1 || odds.even_at == exact) break;
    }
  }
}

}  // namespace limpid
