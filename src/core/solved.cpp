#include "limpid/core/solved.hpp"

#include <algorithm>

#include "limpid/core/metrics.hpp"
#include "limpid/core/predict.hpp"

namespace limpid {

bool Standard::judges(const Model& model) const {
  return tolerance || std::ranges::count(model.targets, Task::numbers, &Target::task) == 0;
}

std::vector<double> shortfalls(const Model& model, const Table& table, std::span<const Row> rows,
                               const Standard& standard) {
  constexpr double slightest = std::numeric_limits<double>::min();
  std::vector<double> worst(rows.size(), std::numeric_limits<double>::lowest());
  const std::vector<Answers> answers = predict(model, table, rows, Chances::with_points);
  for (std::size_t t = 0; t < answers.size(); ++t) {
    const Target& target = model.targets[t];
    const Column truth = truth_column(target, table);
    for (std::size_t i = 0; i < rows.size(); ++i) {
      if (truth.missing(rows[i])) continue;
      double shortfall = std::numeric_limits<double>::max();
      if (target.task == Task::numbers) {
        if (!standard.tolerance) continue;
        const double error = std::abs(answers[t].numbers[i] - truth.numbers[rows[i]]);
        if (std::isfinite(error)) shortfall = error / std::max(*standard.tolerance, slightest) - 1 - sum_tolerance;
      } else if (const std::uint32_t actual = truth.codes[rows[i]]; actual < target.classes.size()) {
        const auto points = std::span{answers[t].points}.subspan(i * target.outputs.size(), target.outputs.size());
        shortfall = standard.margin - lead_of(target, points, actual) - sum_tolerance;
        // A tie is solved only for the class that it goes to.
        if (answers[t].classes[i] != actual) shortfall = std::max(shortfall, slightest);
      }
      worst[i] = std::max(worst[i], shortfall);
    }
  }
  return worst;
}

double share_solved(std::span<const double> shortfalls) {
  return static_cast<double>(std::ranges::count_if(shortfalls, [](double each) { return each <= 0; })) /
         shortfalls.size();
}

}  // namespace limpid
