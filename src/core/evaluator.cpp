#include "limpid/core/evaluator.hpp"

#include <algorithm>
#include <set>

#include "limpid/core/graph.hpp"
#include "limpid/data/error.hpp"
#include "limpid/data/text.hpp"

namespace limpid {
namespace {

std::vector<double> value_by_code(const Unit& unit, const Input& input, const Column& column) {
  std::set<std::string> keys;
  for (const std::string& category : input.categories) keys.insert(category_key(category));
  std::vector<double> values;
  values.reserve(column.spec.labels.size() + 1);
  for (const std::string& label : column.spec.labels) {
    values.push_back(keys.contains(category_key(label)) == (input.reading == Input::Reading::among) ? 1 : 0);
  }
  values.push_back(unit.if_missing.value_or(0));
  return values;
}

}  // namespace

void activate(const Unit& unit, std::span<double> sums) {
  const auto apply = [&](auto function) {
    for (double& sum : sums) sum = function(sum);
  };
  const double shape = unit.shape;
  const double tolerance = unit.is_cell_unit() ? 0 : sum_tolerance;
  switch (unit.activation) {
    case Activation::linear:
      return;
    case Activation::logistic:
      return apply([=](double z) { return 1 / (1 + std::exp(-z / shape)); });
    case Activation::tanh:
      return apply([=](double z) { return std::tanh(z / shape); });
    case Activation::softsign:
      return apply([=](double z) { return z / (shape + std::abs(z)); });
    case Activation::ramp:
      return apply([=](double z) { return z > shape ? 1 : z > 0 ? z / shape : 0; });
    case Activation::hinge:
      return apply([](double z) { return z > 0 ? z : 0; });
    case Activation::step:
      return apply([=](double z) { return z >= -tolerance ? 1.0 : 0.0; });
    case Activation::strict_step:
      return apply([=](double z) { return z > tolerance ? 1.0 : 0.0; });
    case Activation::doublings:
      return apply([=](double z) { return z > shape ? std::log2(z / shape) : 0; });
  }
}

Evaluator::Evaluator(const Network& network, std::span<const UnitId> roots, const Table& table)
    : network_{&network}, values_(network.units().size() * block_rows) {
  const auto place = [&](UnitId id) { return &values_[network.index(id) * block_rows]; };
  for (const UnitId id : feeding_order(network, roots)) {
    const Unit& unit = network[id];
    Step step{.unit = &unit, .values = place(id)};
    for (const Link& link : unit.links) step.sources.push_back(place(link.source));
    if (const auto& input = unit.is_cell_unit() ? network[unit.links[0].source].input : unit.input) {
      const Derived* derived = network.find_derived(input->column);
      if (derived != nullptr && !derived_.contains(derived->name))
        derived_[derived->name] = limpid::compute(*derived, table);
      step.column = derived != nullptr ? &derived_[derived->name] : &table.at(input->column);
      if (!input->tests_presence() && step.column->numeric() != input->categories.empty()) {
        throw Error{"the rules read column {} as {}, but the table has it as {}.", in_quotes(input->column),
                    input->categories.empty() ? "numbers" : "categories", kind_names[step.column->spec.kind]};
      }
      if (!input->categories.empty()) step.by_code = value_by_code(unit, *input, *step.column);
    }
    steps_.push_back(std::move(step));
  }
}

void Evaluator::read_input(const Step& step, std::span<const Row> rows) const {
  const Column& column = *step.column;
  if (step.unit->reads_number()) {
    for (std::size_t i = 0; i < rows_; ++i) step.values[i] = column.numbers[rows[i]];
    if (!column.spec.has_missing) return;
    for (std::size_t i = 0; i < rows_; ++i) step.values[i] = std::isnan(step.values[i]) ? 0 : step.values[i];
  } else if (step.by_code.empty()) {
    const bool wanted = step.unit->input && step.unit->input->reading == Input::Reading::missing;
    for (std::size_t i = 0; i < rows_; ++i) step.values[i] = column.missing(rows[i]) == wanted ? 1 : 0;
  } else {
    for (std::size_t i = 0; i < rows_; ++i) step.values[i] = step.by_code[column.codes[rows[i]]];
  }
}

void Evaluator::compute(const Step& step, std::span<const Row> rows) const {
  const Unit& unit = *step.unit;
  const std::span sums{step.values, rows_};
  if (unit.is_product()) {
    for (std::size_t i = 0; i < sums.size(); ++i) sums[i] = step.sources[1][i] != 0 ? step.sources[0][i] : 0;
    return;
  }
  std::ranges::fill(sums, unit.bias);
  for (std::size_t link = 0; link < step.sources.size(); ++link) {
    const double weight = unit.links[link].weight;
    const double* source = step.sources[link];
    for (std::size_t i = 0; i < sums.size(); ++i) sums[i] += weight * source[i];
  }
  activate(unit, sums);
  if (unit.if_missing && step.column->spec.has_missing) {
    for (std::size_t i = 0; i < sums.size(); ++i) {
      if (std::isnan(step.column->numbers[rows[i]])) sums[i] = *unit.if_missing;
    }
  }
}

void Evaluator::run(std::span<const Row> rows) {
  rows_ = rows.size();
  for (const Step& step : steps_) {
    if (step.unit->input) {
      read_input(step, rows);
    } else {
      compute(step, rows);
    }
  }
}

std::span<const double> Evaluator::values(UnitId id) const {
  return {&values_[network_->index(id) * block_rows], rows_};
}

std::vector<std::vector<double>> unit_values(const Network& network, std::span<const UnitId> units, const Table& table,
                                             std::span<const Row> rows) {
  std::vector<std::vector<double>> columns(units.size(), std::vector<double>(rows.size()));
  Evaluator evaluator{network, units, table};
  evaluator.run_blocks(rows, [&](std::size_t first, std::size_t /*count*/) {
    for (std::size_t i = 0; i < units.size(); ++i) std::ranges::copy(evaluator.values(units[i]), &columns[i][first]);
  });
  return columns;
}

}  // namespace limpid
