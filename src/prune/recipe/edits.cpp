#include "recipe/edits.hpp"

#include <algorithm>

#include "limpid/core/evaluator.hpp"
#include "limpid/core/graph.hpp"
#include "limpid/core/surgery.hpp"

namespace limpid {

std::vector<UnitId> hidden_units(const Model& model) {
  const std::vector<UnitId> outputs = model.outputs();
  std::vector<UnitId> units = feeding_order(model.network, outputs);
  std::erase_if(units, [&](UnitId id) { return model.network[id].is_leaf() || std::ranges::count(outputs, id) > 0; });
  return units;
}

std::vector<UnitId> computing_units(const Model& model) {
  std::vector<UnitId> units = hidden_units(model);
  std::ranges::copy(model.outputs(), std::back_inserter(units));
  return units;
}

const std::string& column_of(const Network& network, const Unit& leaf) {
  return leaf.input ? leaf.input->column : column_of(network, network[leaf.links[0].source]);
}

bool reads(const Network& network, const Unit& leaf, const std::string& column) {
  if (!leaf.is_leaf()) return false;
  const std::string& own = column_of(network, leaf);
  return own == column ||
         (network.find_derived(own) != nullptr && std::ranges::count(network.sources_of(own), column) > 0);
}

bool is_free(const Network& network, const Unit& unit, const Link& link) {
  return !link.frozen && !is_structural(network, unit, link);
}

Survey::Survey(const Model& model, const Table& table, std::span<const Row> rows) {
  const std::vector<UnitId> units = feeding_order(model.network, model.outputs());
  std::vector<std::vector<double>> columns = unit_values(model.network, units, table, rows);
  for (std::size_t i = 0; i < units.size(); ++i) {
    spreads_[units[i]] = spread_of(columns[i]);
    values_[units[i]] = std::move(columns[i]);
  }
}

void Survey::cut(Unit& unit, UnitId source) const {
  cut_link(unit, source, unit.frozen_bias ? 0 : spread(source).mean);
}

void Survey::remove_unit(Model& model, UnitId id) const {
  for (const auto& [user, spread] : spreads_) {
    Unit& unit = model.network[user];
    if (unit.is_leaf() || std::ranges::count(unit.links, id, &Link::source) == 0) continue;
    if (unit.is_product()) {
      remove_unit(model, user);
    } else {
      cut(unit, id);
    }
  }
}

void Survey::remove_column(Model& model, const std::string& column) const {
  for (const auto& [id, spread] : spreads_) {
    if (reads(model.network, model.network[id], column)) remove_unit(model, id);
  }
}

Line fit_line(std::span<const double> from, std::span<const double> to) {
  const Spread x = spread_of(from);
  const Spread y = spread_of(to);
  if (x.deviation == 0 || y.deviation == 0) return {.intercept = y.mean};
  double correlation = 0;
  for (std::size_t i = 0; i < from.size(); ++i)
    correlation += (from[i] - x.mean) / x.deviation * ((to[i] - y.mean) / y.deviation) / from.size();
  const double slope = correlation * y.deviation / x.deviation;
  return {slope, y.mean - slope * x.mean, correlation};
}

}  // namespace limpid
