#include "limpid/core/metrics.hpp"

#include <algorithm>
#include <map>
#include <numeric>

#include "limpid/data/decimal.hpp"
#include "limpid/data/text.hpp"

namespace limpid {
namespace {

Metrics measure_classes(const Target& target, const Column& truth, std::span<const Row> rows, const Answers& answers) {
  Metrics metrics{.classes = truth.spec.labels};
  metrics.confusion.assign(metrics.classes.size(), std::vector<std::size_t>(target.classes.size()));
  double right = 0;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    if (truth.missing(rows[i])) continue;
    const std::uint32_t actual = truth.codes[rows[i]];
    ++metrics.rows;
    ++metrics.confusion[actual][answers.classes[i]];
    right += actual == answers.classes[i] ? 1 : 0;
    if (answers.undecided.empty() || !answers.undecided[i]) continue;
    ++metrics.undecided;
    metrics.undecided_right += actual == answers.classes[i] ? 1 : 0;
  }
  metrics.score = right / metrics.rows;
  return metrics;
}

Metrics measure_numbers(const Column& truth, std::span<const Row> rows, const Answers& answers) {
  // Long doubles, because squares of values near 1e300 overflow a double.
  Metrics metrics;
  long double mean = 0;
  long double spread = 0;
  long double squared = 0;
  long double absolute = 0;
  long double relative = 0;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    if (truth.missing(rows[i])) continue;
    const long double actual = truth.numbers[rows[i]];
    const long double error = std::abs(answers.numbers[i] - actual);
    const long double deviation = actual - mean;
    mean += deviation / ++metrics.rows;
    spread += deviation * (actual - mean);
    squared += error * error;
    absolute += error;
    relative += error / std::abs(actual);
  }
  metrics.score = spread > 0 ? static_cast<double>(1 - squared / spread) : missing_number;
  metrics.rmse = static_cast<double>(std::sqrt(squared / metrics.rows));
  metrics.mean_absolute_error = static_cast<double>(absolute / metrics.rows);
  if (std::isfinite(relative)) metrics.relative_error = static_cast<double>(relative / metrics.rows);
  return metrics;
}

}  // namespace

std::size_t Metrics::rows_of_class(std::size_t truth) const {
  return std::reduce(confusion[truth].begin(), confusion[truth].end());
}

double Metrics::recall(std::size_t truth) const {
  const double right = truth < confusion[truth].size() ? confusion[truth][truth] : 0;
  return right / rows_of_class(truth);
}

std::size_t Metrics::commonest_class() const {
  std::size_t commonest = 0;
  for (std::size_t k = 1; k < classes.size(); ++k) {
    if (rows_of_class(k) > rows_of_class(commonest)) commonest = k;
  }
  return commonest;
}

Column truth_column(const Target& target, const Table& table) {
  if (target.task == Task::numbers) {
    if (table.at(target.name).numeric()) return table.at(target.name);
    throw Error{"the rules predict a number, but column {} holds categories.", in_quotes(target.name)};
  }
  Column column = as_categories(table.at(target.name));
  std::vector<std::string> classes = target.classes;
  const auto number_key = [](const std::string& label) {
    const auto number = parse_number(label);
    return number ? format_number(*number) : category_key(label);
  };
  std::map<std::string, std::uint32_t> known;
  for (std::uint32_t k = 0; k < classes.size(); ++k) known.try_emplace(category_key(classes[k]), k);
  std::vector<std::uint32_t> class_of;
  for (const std::string& label : column.spec.labels) {
    auto found = known.find(category_key(label));
    if (found == known.end()) found = known.find(number_key(label));
    class_of.push_back(found != known.end() ? found->second : classes.size());
    if (found == known.end()) classes.push_back(label);
  }
  class_of.push_back(classes.size());
  for (std::uint32_t& code : column.codes) code = class_of[code];
  column.spec.labels = std::move(classes);
  return column;
}

Column known_truth(const Target& target, const Table& table, std::span<const Row> rows) {
  Column truth = truth_column(target, table);
  if (target.task == Task::numbers) return truth;
  for (const Row row : rows) {
    // Beside yes and no, "NA" is a gap.
    if (truth.missing(row) || truth.codes[row] < target.classes.size() || truth.text(row) == "NA") continue;
    throw Error{"column {} has the class {}, which the model lacks. Leave its rows out with --where.",
                in_quotes(target.name), in_quotes(truth.text(row))};
  }
  for (std::uint32_t& code : truth.codes) code = std::min<std::uint32_t>(code, target.classes.size());
  truth.spec.labels = target.classes;
  return truth;
}

Metrics measure(const Target& target, const Column& truth, std::span<const Row> rows, const Answers& answers) {
  return target.task == Task::numbers ? measure_numbers(truth, rows, answers)
                                      : measure_classes(target, truth, rows, answers);
}

std::vector<Metrics> measure(const Model& model, const Table& table, std::span<const Row> rows) {
  const std::vector<Answers> answers = predict(model, table, rows);
  std::vector<Metrics> metrics;
  for (std::size_t t = 0; t < answers.size(); ++t)
    metrics.push_back(measure(model.targets[t], truth_column(model.targets[t], table), rows, answers[t]));
  return metrics;
}

}  // namespace limpid
