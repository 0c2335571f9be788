#include "feature.hpp"

#include <algorithm>
#include <array>

#include "limpid/core/training/kernels.hpp"

namespace limpid {
namespace {

using Shape = Feature::Shape;

void fill_condition(const Feature& feature, const SampleColumn& column, float* values) {
  const std::uint32_t* ranks = column.ranks.data();
  const std::size_t rows = column.ranks.size();
  if (feature.shape == Shape::among) {
    std::vector<float> by_rank;
    by_rank.reserve(column.values.size() + 1);
    for (const double code : column.values) by_rank.push_back(feature.members[code] ? 1 : 0);
    by_rank.push_back(feature.if_missing ? 1 : 0);
    for (std::size_t i = 0; i < rows; ++i) values[i] = by_rank[ranks[i]];
    return;
  }
  const auto missing = static_cast<std::int32_t>(column.missing_rank());
  const auto first = feature.is_threshold() ? static_cast<std::int32_t>(column.rank_of(feature.at)) : 0;
  const float high = feature.shape == Shape::at_least || feature.shape == Shape::present ? 1 : 0;
  const float absent = feature.if_missing || feature.shape == Shape::missing ? 1 : 0;
  for (std::size_t i = 0; i < rows; ++i) {
    const auto rank = static_cast<std::int32_t>(ranks[i]);
    values[i] = rank == missing ? absent : rank >= first ? high : 1 - high;
  }
}

/// Returns what the values must be multiplied by to be in the user's units.
double fill_amount(const Feature& feature, const SampleColumn& column, float* values) {
  const std::size_t rows = column.ranks.size();
  const bool logarithmic = feature.shape == Shape::doublings;
  const float knot = logarithmic ? std::log2(feature.at / column.least_positive)
                                 : feature.at / column.scale - column.centre / column.scale;
  const float sign = feature.shape == Shape::below ? -1 : 1;
  const float least = feature.shape == Shape::slope ? std::numeric_limits<float>::lowest() : 0;
  if (logarithmic && (column.logs.empty() || knot < 0)) {
    // The feature comes from a smaller sample, in which the column looked different.
    for (std::size_t i = 0; i < rows; ++i) {
      values[i] = column.ranks[i] == column.missing_rank()
                      ? 0
                      : std::log2(std::max(column.values[column.ranks[i]] / feature.at, 1.0));
    }
    return 1;
  }
  const float* source = logarithmic ? column.logs.data() : column.scaled.data();
  const std::uint32_t* ranks = column.ranks.data();
  const std::uint32_t missing = column.missing_rank();
  for (std::size_t i = 0; i < rows; ++i) {
    const float value = std::max(sign * (source[i] - knot), least);
    values[i] = ranks[i] == missing ? 0 : value;
  }
  return logarithmic ? 1 : column.scale;
}

/// A term that only a few rows feel can buy much by fitting one outlier, and then does harm on the next.
double leverage_charge(const Floats& values, std::size_t rows) {
  const Spread spread = spread_of(values, rows);
  Floats squares(values.size());
  for (std::size_t i = 0; i < rows; ++i)
    squares[i] = (values[i] - static_cast<float>(spread.mean)) * (values[i] - static_cast<float>(spread.mean));
  const Spread of_squares = spread_of(squares, rows);
  if (of_squares.mean == 0) return 0;
  const double rows_that_feel_it = rows / (1 + std::pow(of_squares.deviation / of_squares.mean, 2));
  const auto charge = [](double count) { return 200 / (count * count) + 30 / count; };
  return std::clamp(charge(rows_that_feel_it) - charge(rows / 4.0), 0.0, rows / 10.0);
}

}  // namespace

Feature negated(Feature condition, const Sample& sample) {
  const bool has_missing = sample.columns[condition.column].has_missing;
  if (condition.shape == Shape::missing || condition.shape == Shape::present) {
    condition.shape = condition.shape == Shape::missing ? Shape::present : Shape::missing;
    return condition;
  }
  if (condition.is_threshold())
    condition.shape = condition.shape == Shape::at_least ? Shape::less_than : Shape::at_least;
  if (condition.shape == Shape::among) {
    for (const double code : sample.columns[condition.column].values) condition.members[code].flip();
  }
  condition.if_missing = has_missing && !condition.if_missing;
  return condition;
}

Feature category_set(const Sample& sample, std::size_t column, const std::vector<bool>& ranks, bool if_missing) {
  const SampleColumn& values = sample.columns[column];
  Feature feature{.column = column,
                  .shape = Shape::among,
                  .members = std::vector<bool>(values.source->missing_code()),
                  .if_missing = if_missing && values.has_missing};
  for (std::size_t rank = 0; rank < values.values.size(); ++rank) feature.members[values.values[rank]] = ranks[rank];
  return feature;
}

bool clash(const Feature& a, const Feature& b) {
  if (a.column != b.column) return false;
  if (!a.is_condition() && !b.is_condition()) return a.shape == Shape::doublings || b.shape == Shape::doublings;
  if (a.shape != Shape::among || b.shape != Shape::among) return false;
  std::array<bool, 4> met{};
  for (std::size_t code = 0; code < a.members.size(); ++code)
    met.at((a.members[code] ? 2 : 0) + (b.members[code] ? 1 : 0)) = true;
  return std::ranges::count(met, true) == 4;
}

double charge_of(const Feature& feature, const Sample& sample) {
  const SampleColumn& column = sample.columns[feature.column];
  const double thresholds = column.bins.charge;
  const double missing = column.has_missing && feature.is_condition() ? 0.4 : 0;
  switch (feature.shape) {
    case Shape::slope:
      return 0;
    case Shape::doublings:
      return 0.5 + (feature.at > column.least_positive ? 0.8 * thresholds : 0);
    case Shape::above:
    case Shape::below:
      return 0.3 + 0.8 * thresholds;
    case Shape::among:
      if (column.ordered()) return missing + thresholds;
      return column
          .set_charges[std::ranges::count_if(column.values, [&](double code) { return feature.members[code]; }) +
                       (feature.if_missing && column.has_missing ? 1 : 0)];
    case Shape::at_least:
    case Shape::less_than:
      return missing + thresholds;
    default:
      return missing;
  }
}

std::shared_ptr<const Leaf> make_leaf(const Feature& feature, const Sample& sample) {
  const SampleColumn& column = sample.columns[feature.column];
  const std::size_t rows = padded_rows(sample.rows.size());
  auto leaf = std::make_shared<Leaf>(Signal{Floats(rows)}, feature, 1, charge_of(feature, sample));
  float* values = leaf->values.data();
  if (feature.is_condition()) {
    fill_condition(feature, column, values);
  } else {
    leaf->scale = fill_amount(feature, column, values);
    const Spread spread = spread_of(leaf->values, sample.rows.size());
    if (const double size = std::max(spread.deviation, std::abs(spread.mean) / 10); size > 1e-18) {
      const float factor = 1 / size;
      kernels().combine({&values, 1}, {&factor, 0, 0}, {&values, 1}, rows, false);
      leaf->scale /= factor;
    }
  }
  if (std::ranges::any_of(sample.goal.heads, &Head::predicts_number))
    leaf->charge += leverage_charge(leaf->values, sample.rows.size());
  return leaf;
}

}  // namespace limpid
