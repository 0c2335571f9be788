#include "choose.hpp"

#include <algorithm>

#include "limpid/core/predict.hpp"
#include "limpid/core/solved.hpp"

namespace limpid {

void Tally::add(double row_weight, double row_error) {
  weight += row_weight;
  squared_weight += row_weight * row_weight;
  error += row_weight * row_error;
  squared_error += row_weight * row_error * row_error;
}

double Tally::add_number(const Problem& problem, const TargetColumn& target, Row row, double answer) {
  if (target.column.missing(row)) return 0;
  const auto scaled = [&](double value) { return (value / 2 - target.spread.mean / 2) / target.spread.deviation * 2; };
  const double actual = scaled(target.column.numbers[row]);
  const double miss = scaled(answer) - actual;
  const double row_error = std::isfinite(miss * miss) ? std::min(miss * miss, 1e30) : 1e30;
  truth += problem.weights[row] * actual;
  squared_truth += problem.weights[row] * actual * actual;
  add(problem.weights[row], row_error);
  return row_error;
}

Verdict judge(const Problem& problem, const Model& model, std::span<const Row> rows) {
  const std::vector<Answers> answers = predict(model, *problem.table, rows, Chances::with);
  Verdict verdict{.tallies = std::vector<Tally>(answers.size())};
  for (std::size_t t = 0; t < answers.size(); ++t) {
    const TargetColumn& target = problem.targets[t];
    const std::size_t classes = target.column.spec.labels.size();
    Tally& tally = verdict.tallies[t];
    Tally losses;
    for (std::size_t i = 0; i < rows.size(); ++i) {
      const Row row = rows[i];
      if (target.column.missing(row)) continue;
      double row_loss = 0;
      if (target.task == Task::numbers) {
        row_loss = tally.add_number(problem, target, row, answers[t].numbers[i]);
      } else {
        const std::uint32_t truth = target.column.codes[row];
        tally.add(problem.weights[row], answers[t].classes[i] == truth ? 0 : 1);
        for (std::size_t k = 0; k < classes; ++k) {
          const double sure = answers[t].classes[i] == k ? 1 : 0;
          const double miss =
              (answers[t].chances.empty() ? sure : answers[t].chances[i * classes + k]) - (k == truth ? 1 : 0);
          row_loss += miss * miss;
        }
      }
      losses.add(problem.balanced_weight(target, row), row_loss);
    }
    if (losses.weight == 0) continue;
    const double mean = losses.error / losses.weight;
    verdict.loss += mean / answers.size();
    verdict.standard_error +=
        std::sqrt(std::max(losses.squared_error / losses.weight - mean * mean, 0.0) * losses.squared_weight) /
        losses.weight / answers.size();
  }
  return verdict;
}

double score_of(const Problem& problem, const Model& model, std::span<const Row> rows,
                std::optional<double> tolerance) {
  if (!tolerance) return to_estimate(judge(problem, model, rows).tallies[0], problem.targets[0].task).score;
  const std::vector<double> short_by = shortfalls(model, *problem.table, rows, {tolerance});
  Tally tally;
  for (std::size_t i = 0; i < rows.size(); ++i) tally.add(problem.weights[rows[i]], short_by[i] > 0 ? 1 : 0);
  return 1 - tally.error / tally.weight;
}

std::vector<std::size_t> size_ladder(std::size_t most) {
  std::vector<std::size_t> sizes;
  for (std::size_t size = 0; size < most; size += 1 + size / 8 + size / 20) sizes.push_back(size);
  sizes.push_back(most);
  return sizes;
}

Verdict pooled(std::span<const Verdict> folds) {
  Verdict all{.tallies = std::vector<Tally>(folds[0].tallies.size())};
  double weight = 0;
  for (const Verdict& fold : folds) {
    double own = 0;
    for (std::size_t t = 0; t < all.tallies.size(); ++t) {
      for (const auto sum : {&Tally::weight, &Tally::squared_weight, &Tally::error, &Tally::squared_error,
                             &Tally::truth, &Tally::squared_truth}) {
        all.tallies[t].*sum += fold.tallies[t].*sum;
      }
      own += fold.tallies[t].weight;
    }
    all.loss += own * fold.loss;
    weight += own;
  }
  all.loss /= weight;
  return all;
}

Estimate to_estimate(const Tally& tally, Task task) {
  if (tally.weight == 0) return {};
  const double error = tally.error / tally.weight;
  const double rows = tally.weight * tally.weight / tally.squared_weight;
  // With one more mistake and one more success, so that a few flawless rows do not promise perfection.
  const double cautious = (error * rows + 1) / (rows + 2);
  const double spread = task == Task::classes ? cautious * (1 - cautious)
                                              : std::max(tally.squared_error / tally.weight - error * error, 0.0);
  const double standard_error = std::sqrt(spread / rows);
  const double mean = tally.truth / tally.weight;
  const double variance = task == Task::classes ? 1 : std::max(tally.squared_truth / tally.weight - mean * mean, 1e-12);
  return {.score = 1 - error / variance, .standard_error = standard_error / variance};
}

Choice choose(const Contest& contest, std::optional<std::size_t> without_fold) {
  Choice best;
  double least = std::numeric_limits<double>::infinity();
  for (std::size_t family = 0; family < contest.families.size(); ++family) {
    const std::vector<Contender>& sizes = contest.families[family].sizes;
    std::vector<double> losses;
    std::vector<double> costs;
    for (const Contender& contender : sizes) {
      std::vector<Verdict> folds = contender.folds;
      if (without_fold) folds.erase(folds.begin() + *without_fold);
      losses.push_back(pooled(folds).loss);
      // Held-out rows are few, so what the training loss leads one to expect gets a say.
      costs.push_back(std::lerp(losses.back(), contender.expected_loss, 0.5) +
                      contest.thrift * std::log2(contender.terms + 1));
    }
    const std::size_t size = std::ranges::min_element(costs) - costs.begin();
    // Between families only held-out rows can judge. The next size up steadies their verdict.
    const double loss = (2 * losses[size] + losses[std::min(size + 1, sizes.size() - 1)]) / 3;
    const double cost = loss * contest.families[family].handicap + contest.thrift * std::log2(sizes[size].terms + 1);
    // Rules must beat a constant answer by more than luck would, at about the 5% level.
    const double rows = sizes[0].folds[0].tallies[0].weight * sizes[0].folds.size();
    const bool real = rows * (losses[0] - losses[size]) > std::min(3.0, rows / 4) * losses[0];
    if (real && cost < least) std::tie(least, best) = std::pair{cost, Choice{family, size}};
  }
  return best;
}

Verdict verdict_on_choosing(const Contest& contest) {
  const std::size_t count = contest.families[0].sizes[0].folds.size();
  std::vector<Verdict> verdicts;
  for (std::size_t fold = 0; fold < count; ++fold) {
    const Choice choice = choose(contest, count > 1 ? std::optional{fold} : std::nullopt);
    verdicts.push_back(contest.families[choice.family].sizes[choice.size].folds[fold]);
  }
  return pooled(verdicts);
}

}  // namespace limpid
