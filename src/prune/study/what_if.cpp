#include <algorithm>
#include <numeric>
#include <set>

#include "limpid/core/predict.hpp"
#include "limpid/data/decimal.hpp"
#include "limpid/data/text.hpp"
#include "limpid/prune/study.hpp"

namespace limpid {
namespace {

constexpr std::size_t most_rows = 1000;
constexpr std::size_t most_categories = 60;

/// A column's own values if they are few. Otherwise round ones across all but its extremes or, if it is to be `coarse`,
/// five of its own from low to high.
std::vector<double> number_grid(const Column& column, bool coarse) {
  constexpr double steps = 30;
  std::vector<double> values = column.numbers;
  std::erase_if(values, [](double value) { return std::isnan(value); });
  if (values.empty()) throw Error{"column {} has no values to vary.", in_quotes(column.spec.name)};
  std::ranges::sort(values);
  const auto quantile = [&](double share) { return values[std::round(share * (values.size() - 1))]; };
  const double low = quantile(0.01);
  const double high = quantile(0.99);
  std::set<double> few;
  for (const double share : {0.05, 0.25, 0.5, 0.75, 0.95}) few.insert(quantile(share));
  values.erase(std::ranges::unique(values).begin(), values.end());
  if (values.size() <= (coarse ? 6 : steps)) return values;
  if (coarse && few.size() > 1) return {few.begin(), few.end()};
  if (coarse || low == high) return {values.front(), values.back()};
  return round_steps(low, high, column.spec.kind == Kind::date ? std::clamp(high - low, 1.0, steps) : steps);
}

/// The values to try, as a column.
Column grid_of(const Column& column, bool coarse) {
  Column grid{column.spec};
  if (column.numeric()) {
    grid.numbers = number_grid(column, coarse);
  } else if (column.missing_code() > most_categories || column.missing_code() == 0) {
    throw Error{"column {} has {} categories; from 1 to {} can be varied.", in_quotes(column.spec.name),
                column.missing_code(), most_categories};
  } else {
    grid.codes.resize(column.missing_code());
    std::iota(grid.codes.begin(), grid.codes.end(), 0);
  }
  return grid;
}

/// Appends one point's mean answers to the columns from `first` on, which it adds at the first point.
void append_means(const Model& model, std::span<const Answers> answers, std::size_t first,
                  std::vector<Column>& columns) {
  const auto append = [&](const std::string& name, double mean) {
    if (first == columns.size()) columns.push_back({{name}});
    columns[first++].numbers.push_back(round_to_digits(mean, 6));
  };
  for (std::size_t t = 0; t < answers.size(); ++t) {
    const Target& target = model.targets[t];
    const Answers& own = answers[t];
    const double rows = own.numbers.size() + own.classes.size();
    if (target.task == Task::numbers)
      append(target.name, std::transform_reduce(own.numbers.begin(), own.numbers.end(), 0.0, std::plus{},
                                                [&](double each) { return each / rows; }));
    for (std::size_t k = target.classes.size() == 2 ? 1 : 0; k < target.classes.size(); ++k) {
      double total = own.chances.empty() ? std::ranges::count(own.classes, k) : 0;
      for (std::size_t i = k; i < own.chances.size(); i += target.classes.size()) total += own.chances[i];
      append(std::format("{} of {}{}", own.chances.empty() ? "share" : "chance", target.classes[k],
                         answers.size() > 1 ? " for " + target.name : ""),
             total / rows);
    }
  }
}

}  // namespace

Table what_if(const Model& model, const Table& table, std::span<const Row> rows, std::span<const std::string> columns) {
  const std::vector<std::string> inputs = model.inputs();
  if (columns.empty() || columns.size() > 2 || (columns.size() == 2 && columns[0] == columns[1]))
    throw Error{"one input, or two different ones, can be varied."};
  if (rows.empty()) throw Error{"there are no rows to start from."};
  std::vector<Column> grids;
  for (const std::string& name : columns) {
    if (std::ranges::count(inputs, name) == 0)
      throw Error{"{} is not among the columns that the rules need. {}", in_quotes(name), suggestion(name, inputs)};
    grids.push_back(grid_of(table.at(name), !grids.empty()));
  }
  const Rows some = spaced(rows, most_rows);
  std::vector<Column> cells;
  for (const std::string& name : inputs) cells.push_back(take(table.at(name), some));

  // The first input runs fastest.
  const std::size_t points = grids[0].size() * (grids.size() > 1 ? grids[1].size() : 1);
  std::vector<Column> result;
  for (std::size_t g = 0; g < grids.size(); ++g) {
    Rows places;
    for (std::size_t point = 0; point < points; ++point)
      places.push_back(g == 0 ? point % grids[0].size() : point / grids[0].size());
    result.push_back(take(grids[g], places));
  }
  for (Row point = 0; point < points; ++point) {
    for (std::size_t g = 0; g < grids.size(); ++g)
      cells[std::ranges::find(inputs, columns[g]) - inputs.begin()] = take(result[g], Rows(some.size(), point));
    const Table varied{cells, some.size()};
    append_means(model, predict(model, varied, varied.all_rows(), Chances::with), grids.size(), result);
  }
  return {std::move(result), points};
}

}  // namespace limpid
