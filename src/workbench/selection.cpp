#include "limpid/workbench/selection.hpp"

#include <algorithm>
#include <ranges>

#include "limpid/core/evaluator.hpp"
#include "limpid/core/graph.hpp"

namespace limpid::workbench {
namespace {

bool has(const Model& model, UnitId id) { return std::ranges::binary_search(model.network.units(), id, {}, &Unit::id); }

std::vector<std::string> columns_of(const Network& network, const Unit& unit) {
  const auto& input = unit.is_cell_unit() ? network[unit.links[0].source].input : unit.input;
  if (!input) return {};
  std::vector<std::string> columns = network.sources_of(input->column);
  columns.push_back(input->column);
  return columns;
}

std::set<UnitId> around(const Model& model, const Selection& selection) {
  const std::set<UnitId> picked = units_of(model, selection);
  const std::vector<UnitId> feeding = feeding_order(model.network, std::vector(picked.begin(), picked.end()));
  std::set<UnitId> fed = selection.link ? std::set{selection.link->second} : picked;
  for (const UnitId id : feeding_order(model.network, model.roots())) {
    if (std::ranges::any_of(model.network[id].links, [&](const Link& link) { return fed.contains(link.source); }))
      fed.insert(id);
  }
  fed.insert(feeding.begin(), feeding.end());
  return fed;
}

/// From the answers back, through the units that are not 0.
std::set<UnitId> path_of(const Model& model, const Table& table, Row row, const std::map<UnitId, double>& values) {
  const std::vector<Answers> answers = predict(model, table, {&row, 1});
  std::set<UnitId> path;
  for (std::size_t t = 0; t < answers.size(); ++t) {
    const std::vector<UnitId>& outputs = model.targets[t].outputs;
    path.insert(outputs[outputs.size() == 1 ? 0 : answers[t].classes[0]]);
  }
  const std::vector<UnitId> order = feeding_order(model.network, model.outputs());
  for (const UnitId id : std::views::reverse(order)) {
    for (const Link& link : path.contains(id) ? model.network[id].links : std::vector<Link>{}) {
      if (values.at(link.source) != 0) path.insert(link.source);
    }
  }
  return path;
}

}  // namespace

Selection Selection::within(const Model& model) const {
  Selection left = *this;
  std::erase_if(left.units, [&](UnitId id) { return !has(model, id); });
  if (link && (!has(model, link->second) ||
               std::ranges::count(model.network[link->second].links, link->first, &Link::source) == 0))
    left.link.reset();
  return left;
}

std::set<UnitId> units_of(const Model& model, const Selection& selection) {
  std::set<UnitId> units = selection.units;
  if (selection.link) units.insert(selection.link->first);
  for (const Unit& unit : model.network.units()) {
    if (!selection.column.empty() && std::ranges::count(columns_of(model.network, unit), selection.column) > 0)
      units.insert(unit.id);
  }
  return units;
}

Light light_up(const Model& model, const Selection& selection, const Table* table) {
  Light light;
  if (const auto row = selection.row; row && table != nullptr && *row < table->rows()) {
    const std::vector<UnitId> units = feeding_order(model.network, model.roots());
    const std::vector<std::vector<double>> values = unit_values(model.network, units, *table, Rows{*row});
    for (std::size_t i = 0; i < units.size(); ++i) light.values[units[i]] = values[i][0];
    light.units = path_of(model, *table, *row, light.values);
  }
  if (selection.has_part() && light.values.empty()) light.units = around(model, selection);
  for (const UnitId id : light.units)
    std::ranges::copy(columns_of(model.network, model.network[id]), std::inserter(light.columns, light.columns.end()));
  if (!selection.column.empty()) light.columns = {selection.column};
  return light;
}

std::vector<ListedRow> list_rows(const State& state, const Model& model, const Appraisal& appraisal, RowChoice choice,
                                 const Selection& selection, const Rows& flipped) {
  const Table& table = state.table();
  const Column truth = truth_column(model.targets[0], table);
  const std::set<UnitId> picked = choice == RowChoice::selected ? units_of(model, selection) : std::set<UnitId>{};
  std::vector<ListedRow> listed;
  for (const Marks* marks : {&appraisal.training, &appraisal.test}) {
    const auto values = unit_values(model.network, std::vector(picked.begin(), picked.end()), table, marks->rows);
    const Answers& answers = marks->answers[0];
    for (std::size_t i = 0; i < marks->rows.size(); ++i) {
      const Row row = marks->rows[i];
      const bool is_wrong =
          !truth.missing(row) &&
          (truth.numeric() ? std::abs(truth.numbers[row] - answers.numbers[i]) > 2 * appraisal.training.metrics[0].rmse
                           : truth.codes[row] != answers.classes[i]);
      const bool is_listed = choice == RowChoice::wrong     ? is_wrong
                             : choice == RowChoice::flipped ? std::ranges::binary_search(flipped, row)
                             : choice == RowChoice::excluded
                                 ? std::ranges::binary_search(*state.excluded, row)
                                 : std::ranges::all_of(values, [&](const auto& unit) { return unit[i] != 0; });
      if (is_listed) listed.push_back({row, marks == &appraisal.test, i, is_wrong});
    }
  }
  std::ranges::sort(listed, {}, &ListedRow::row);
  return listed;
}

}  // namespace limpid::workbench
