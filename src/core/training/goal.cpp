#include "limpid/core/training/goal.hpp"

#include <algorithm>

#include "limpid/core/training/kernels.hpp"

namespace limpid {

std::size_t Goal::outputs() const {
  std::size_t count = 0;
  for (const Head& head : heads) count += head.truth.size();
  return count;
}

Spread spread_of(std::span<const double> values) {
  double largest = 0;
  double first = missing_number;
  for (const double value : values) {
    largest = std::abs(value) > largest ? std::abs(value) : largest;
    if (std::isnan(first)) first = value;
  }
  if (largest < std::numeric_limits<double>::min()) return {};
  // Measured from the first value, so that a large common part costs no precision.
  const double unit = 1 / largest;
  double count = 0;
  double sum = 0;
  double squares = 0;
  for (const double value : values) {
    if (std::isnan(value)) continue;
    const double offset = value * unit - first * unit;
    count += 1;
    sum += offset;
    squares += offset * offset;
  }
  const double mean = sum / count;
  return {(first * unit + mean) * largest, std::sqrt(std::max(squares / count - mean * mean, 0.0)) * largest};
}

Spread spread_of(std::span<const float> column, std::size_t rows) {
  const float* values = column.data();
  float squares = 0;
  kernels().cross({&values, 1}, {&values, 1}, column.size(), &squares, 1, false);
  const double mean = kernels().sum(values, column.size()) / rows;
  return {mean, std::sqrt(std::max(squares / rows - mean * mean, 0.0))};
}

Head make_head(Response response, const Column& column, std::span<const Row> rows, std::span<const double> weights) {
  const Floats zeros(padded_rows(rows.size()));
  const std::size_t outputs = response == Response::many_classes ? column.spec.labels.size() : 1;
  Head head{.response = response, .truth = std::vector(outputs, zeros), .weights = zeros};
  if (head.predicts_number()) {
    std::vector<double> values;
    for (const Row row : rows) values.push_back(column.numbers[row]);
    const Spread spread = spread_of(values);
    head.centre = response == Response::number ? spread.mean : 0;
    head.scale = response == Response::number ? spread.deviation : spread.mean;
    if (head.scale == 0) head.scale = 1;
  }
  for (std::size_t i = 0; i < rows.size(); ++i) {
    if (column.missing(rows[i])) continue;
    head.weights[i] = weights.empty() ? 1 : weights[i];
    head.total_weight += head.weights[i];
    if (head.predicts_number()) {
      head.truth[0][i] = (column.numbers[rows[i]] - head.centre) / head.scale;
    } else if (response == Response::two_classes) {
      head.truth[0][i] = column.codes[rows[i]];
    } else {
      head.truth[column.codes[rows[i]]][i] = 1;
    }
  }
  return head;
}

}  // namespace limpid
