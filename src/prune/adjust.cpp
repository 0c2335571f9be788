#include "adjust.hpp"

#include <algorithm>
#include <array>

#include "limpid/core/evaluator.hpp"
#include "limpid/core/predict.hpp"
#include "limpid/data/decimal.hpp"

namespace limpid {
namespace {

/// Tempering outliers pulls the answers from the mean towards the median. Where that shows, this moves them back.
void restore_mean(const Sample& sample, Model& model, std::size_t index) {
  const TargetColumn& truth = sample.problem->targets[index];
  const std::vector<double> answers = predict(model, *sample.problem->table, sample.rows)[index].numbers;
  const double unit = truth.spread.deviation;
  double weight = 0;
  double answered = 0;
  double shortfall = 0;
  double squares = 0;
  for (std::size_t i = 0; i < answers.size(); ++i) {
    const double own = sample.problem->balanced_weight(truth, sample.rows[i]);
    if (own == 0) continue;
    const double error = truth.column.numbers[sample.rows[i]] / unit - answers[i] / unit;
    weight += own;
    answered += own * (answers[i] / unit);
    shortfall += own * error;
    squares += own * error * error;
  }
  const double slack = 0.03 * std::sqrt(squares / weight) + 1e-9;
  if (!(std::abs(shortfall / weight) > slack) || !std::isfinite(squares)) return;
  const auto about = [](double value, double margin) {
    return roundest_between(value - margin / 2, value + margin / 2);
  };
  Target& target = model.targets[index];
  if (auto& growth = target.growth) {
    const double base = growth->base * (1 + shortfall / answered);
    growth->base = about(base, base * std::min(slack * weight / answered, 0.1));
  } else {
    double& bias = model.network[target.outputs[0]].bias;
    bias = about(bias + shortfall / weight * unit, slack * unit);
  }
}

/// Growth by factors makes wild answers out of unusual rows. The limit is the one that suits the training rows best.
void limit_growth(const Sample& sample, const Column& truth, Model& model, std::size_t index) {
  Growth growth = model.targets[index].growth.value_or(Growth{});
  const std::vector<double> answers = predict(model, *sample.problem->table, sample.rows)[index].numbers;
  std::vector<std::pair<double, double>> ranked;
  double largest = 0;
  for (std::size_t i = 0; i < answers.size(); ++i) {
    if (truth.missing(sample.rows[i])) continue;
    ranked.emplace_back(answers[i] / growth.base, truth.numbers[sample.rows[i]] / growth.base);
    largest = std::max(largest, ranked.back().second);
  }
  const std::size_t considered = ranked.size() / 20;
  std::ranges::partial_sort(ranked, ranked.begin() + considered, std::greater{});
  double limit = largest;
  double most_saved = 0;
  double errors = 0;
  double sum = 0;
  double squares = 0;
  for (std::size_t count = 1; count < considered; ++count) {
    const auto [answer, actual] = ranked[count - 1];
    errors += (answer - actual) * (answer - actual);
    sum += actual;
    squares += actual * actual;
    const double at = ranked[count].first;
    if (at == answer) continue;
    if (const double saved = errors - (squares - 2 * at * sum + count * at * at); saved > most_saved && at < largest)
      std::tie(most_saved, limit) = std::pair{saved, at};
  }
  growth.most = roundest_between(limit * growth.base, 1.04 * limit * growth.base);
  model.targets[index].growth = growth;
}

/// A rule can single out a rare class and still leave it short of even odds. Then the cut-off moves to the best F1.
void keep_rare_class(const Sample& sample, const TargetColumn& column, const Network& network, Target& target) {
  constexpr double least_f1 = 1.0 / 3;
  constexpr double least_lift = 5;
  std::array<double, 2> totals{};
  for (const Row row : sample.rows) {
    if (!column.column.missing(row))
      totals.at(column.column.codes[row]) += sample.problem->balanced_weight(column, row);
  }
  const std::uint32_t rare = totals[1] <= totals[0] ? 1 : 0;
  const double share = totals[rare] / (totals[0] + totals[1]);
  if (share * least_lift > 0.5) return;

  // Points that lean towards the rare class, highest first.
  const double sign = rare == 1 ? 1 : -1;
  std::vector<std::pair<double, Row>> ranked;
  Evaluator evaluator{network, target.outputs, *sample.problem->table};
  evaluator.run_blocks(sample.rows, [&](std::size_t first, std::size_t count) {
    for (std::size_t i = 0; i < count; ++i)
      ranked.emplace_back(sign * evaluator.values(target.outputs[0])[i], sample.rows[first + i]);
  });
  std::ranges::sort(ranked, std::greater{});
  double found = 0;
  double flagged = 0;
  double found_now = 0;
  double best_f1 = least_f1;
  std::optional<double> best_cutoff;
  for (std::size_t i = 0; i + 1 < ranked.size(); ++i) {
    const auto [points, row] = ranked[i];
    const double weight = sample.problem->balanced_weight(column, row);
    flagged += weight;
    found += column.column.codes[row] == rare ? weight : 0;
    if ((sign * points >= target.cutoff) == (rare == 1)) found_now = found;
    const double gap = points - ranked[i + 1].first;
    const double f1 = 2 * found / (flagged + totals[rare]);
    if (gap < 10 * sum_tolerance || f1 <= best_f1 || found < least_lift * share * flagged) continue;
    best_f1 = f1;
    const double high = rare == 1 ? points : -ranked[i + 1].first;
    best_cutoff = roundest_between(high - 0.9 * gap, high);
  }
  if (best_cutoff && found_now < 0.2 * totals[rare]) target.cutoff = *best_cutoff;
}

}  // namespace

void adjust_answers(const Sample& sample, Model& model, std::size_t index) {
  Target& target = model.targets[index];
  const TargetColumn& column = sample.problem->targets[index];
  if (target.task == Task::numbers) restore_mean(sample, model, index);
  if (target.growth) limit_growth(sample, column.column, model, index);
  if (target.has_cutoff()) keep_rare_class(sample, column, model.network, target);
}

}  // namespace limpid
