#include "limpid/workbench/portrait.hpp"

#include <algorithm>
#include <numeric>

#include "limpid/core/evaluator.hpp"
#include "limpid/core/graph.hpp"
#include "limpid/core/training/goal.hpp"
#include "limpid/data/decimal.hpp"
#include "limpid/data/split.hpp"
#include "limpid/data/text.hpp"

namespace limpid::workbench {
namespace {

/// Few enough to be done between two frames.
constexpr std::size_t most_products = 1'000'000;

std::map<UnitId, Spread> spreads_of(const Model& model, const State& state, std::size_t links) {
  const Table* table = state.table_for(model);
  if (table == nullptr) return {};
  const std::vector<UnitId> units = feeding_order(model.network, model.roots());
  const Rows rows = spaced(state.data->sets.training, most_products / (links + 20) + 100);
  const std::vector<std::vector<double>> values = unit_values(model.network, units, *table, rows);
  std::map<UnitId, Spread> spreads;
  for (std::size_t i = 0; i < units.size(); ++i) spreads[units[i]] = spread_of(values[i]);
  return spreads;
}

std::vector<double> strengths_of(const Diagram& diagram, const std::map<UnitId, Spread>& spreads) {
  // The answers share a scale; every other unit has its own.
  const auto scale_of = [&](const Diagram::Edge& edge) {
    return diagram.nodes[edge.to].role == Diagram::Role::answer ? 0 : edge.to;
  };
  std::vector<double> strengths;
  std::vector<double> greatest(diagram.nodes.size());
  for (const Diagram::Edge& edge : diagram.edges) {
    // The weights of a list's rules only put them in order.
    const double weight = edge.label.starts_with("rule") ? 1 : std::abs(edge.weight);
    const double swing = weight * (spreads.empty() ? 1 : spreads.at(diagram.nodes[edge.from].id).deviation);
    strengths.push_back(std::isfinite(swing) ? swing : 0);
    greatest[scale_of(edge)] = std::max(greatest[scale_of(edge)], strengths.back());
  }
  // A link matters no more than the unit that it feeds.
  std::vector<double> importance(diagram.nodes.size());
  for (std::size_t i = strengths.size(); i-- > 0;) {
    const Diagram::Edge& edge = diagram.edges[i];
    if (strengths[i] > 0) strengths[i] /= greatest[scale_of(edge)];
    if (importance[edge.to] > 0) strengths[i] *= std::pow(importance[edge.to], diagram.is_dense() ? 1 : 0.5);
    importance[edge.from] = std::max(importance[edge.from], strengths[i]);
  }
  return strengths;
}

}  // namespace

Portrait portray(Shared<Model> shared, const State& state) {
  const Model& model = *shared;
  Portrait portrait{
      .model = std::move(shared), .diagram = diagram_of(model), .terms = model.terms(), .inputs = model.inputs()};
  const std::map<UnitId, Spread> spreads = spreads_of(model, state, portrait.diagram.edges.size());
  portrait.strengths = strengths_of(portrait.diagram, spreads);
  portrait.by_strength.resize(portrait.strengths.size());
  std::iota(portrait.by_strength.begin(), portrait.by_strength.end(), 0);
  std::ranges::stable_sort(portrait.by_strength, std::greater{}, [&](std::size_t i) { return portrait.strengths[i]; });

  const std::vector<UnitId> order = feeding_order(model.network, model.outputs());
  const std::set<UnitId> used{order.begin(), order.end()};
  for (const Diagram::Node& node : portrait.diagram.nodes) {
    const Unit& unit = model.network[node.id];
    portrait.is_used.push_back(used.contains(node.id));
    portrait.is_frozen.push_back(!unit.is_leaf() && !unit.links.empty() &&
                                 std::ranges::all_of(unit.links, &Link::frozen));
  }

  portrait.lines = to_rule_lines(model);
  std::optional<UnitId> last;
  for (RuleLine& line : portrait.lines) {
    const auto unit = line.unit;
    const bool is_new = std::exchange(last, unit) != unit;
    if (unit && is_new && line.comment.empty() && spreads.contains(*unit) && model.network[*unit].is_condition())
      line.comment = format_percent(spreads.at(*unit).mean) + " of rows";
  }
  return portrait;
}

Chart size_curve(const Sheet& sheet) {
  const bool is_percent = std::ranges::count(sheet.original->targets, Task::numbers, &Target::task) == 0;
  Chart chart{is_percent ? "% right" : "R²", {{"terms"}}, {{"score"}}};
  const auto add = [&](std::size_t terms, double score) {
    chart.x.numbers.push_back(terms);
    chart.series[0].values.push_back(is_percent ? 100 * score : score);
  };
  for (const Shared<Model>& size : sheet.findings->sizes) {
    const Measurements measured = size->measured.value_or(Measurements{});
    const auto point = std::ranges::find(measured.path, measured.chosen_size, &PathPoint::terms);
    // The chosen size has an estimate that allows for the choice.
    add(size->terms(), measured.estimates.size() == 1 ? measured.estimates[0].score
                       : point == measured.path.end() ? missing_number
                                                      : point->score);
  }
  if (const auto& measured = sheet.original->measured; measured && sheet.findings->sizes.empty()) {
    for (const PathPoint& point : measured->path) add(point.terms, point.score);
  }
  return chart;
}

std::set<UnitId> search(const Portrait& portrait, std::string_view text) {
  const std::string wanted = folded(trimmed(text));
  std::set<UnitId> found;
  for (const Diagram::Node& node : portrait.diagram.nodes) {
    std::string label = folded(node.label);
    std::ranges::replace(label, '\n', ' ');
    if (!wanted.empty() && label.find(wanted) != std::string::npos) found.insert(node.id);
  }
  return found;
}

}  // namespace limpid::workbench
