#include "recipe/constraints.hpp"

#include <algorithm>
#include <ranges>

#include "design/dense_model.hpp"
#include "limpid/core/evaluator.hpp"
#include "limpid/core/graph.hpp"
#include "limpid/core/surgery.hpp"
#include "limpid/data/text.hpp"

namespace limpid {
namespace {

constexpr std::size_t most_rows_probed = 1000;

/// Being linked in is not enough: a path can lead through a unit that never stirs.
bool has_effect(const Model& model, const Table& table, std::span<const Row> rows, const std::string& column) {
  const Survey survey{model, table, rows};
  Model without = model;
  survey.remove_column(without, column);
  const std::vector<UnitId> outputs = model.outputs();
  const std::vector<std::vector<double>> rest = unit_values(without.network, outputs, table, rows);
  for (std::size_t k = 0; k < outputs.size(); ++k) {
    std::vector<double> changes = rest[k];
    for (std::size_t i = 0; i < rows.size(); ++i) changes[i] -= survey.values(outputs[k])[i];
    const Spread spread = survey.spread(outputs[k]);
    if (spread_of(changes).deviation > 1e-5 * spread.deviation + 1e-12 * std::abs(spread.mean)) return true;
  }
  return false;
}

void mark(Model& model, const std::string& name, bool Link::* flag) {
  Network& network = model.network;
  const std::vector<UnitId> units = computing_units(model);
  const auto named = std::ranges::find(network.units(), name, &Unit::name);
  const bool is_unit = named != network.units().end() && !name.empty();
  std::vector<UnitId> inside = is_unit ? feeding_order(network, {&named->id, 1}) : std::vector<UnitId>{};
  bool found = false;
  for (const UnitId id : units) {
    for (Link& link : network[id].links) {
      const bool belongs = !is_unit           ? reads(network, network[link.source], name)
                           : named->is_leaf() ? link.source == named->id
                                              : std::ranges::count(inside, id) > 0;
      link.*flag |= belongs;
      found |= belongs;
    }
  }
  if (found) return;
  std::vector<std::string> names = model.columns_read();
  for (const UnitId id : units) {
    if (!network[id].name.empty()) names.push_back(network[id].name);
  }
  throw Error{"the model has no unit or input {}. {}", in_quotes(name), suggestion(name, names)};
}

void check_direction(const Model& model, const Column& column) {
  for (const Derived& derived : model.network.derived) {
    if (std::ranges::count(derived.sources(), column.spec.name) == 0) continue;
    throw Error{"{} also acts through the derived column {}, so its own direction cannot be kept. State one for that.",
                in_quotes(column.spec.name), in_quotes(derived.name)};
  }
  if (column.spec.kind == Kind::category) {
    throw Error{"the categories of column {} have no order, so its effect cannot rise or fall. Train with --order.",
                in_quotes(column.spec.name)};
  }
  if (std::ranges::any_of(model.targets, [](const Target& target) { return target.outputs.size() > 1; }))
    throw Error{
        "a rising or falling effect needs a number, or two classes with a cut-off. Train a network for the target "
        "first."};
}

/// 1 if the named categories are the highest ones, -1 if the lowest, and else 0.
int trend_of(const Input& input, const ColumnSpec& column) {
  std::vector<bool> holds;
  for (const std::string& label : column.labels) {
    holds.push_back((std::ranges::count(input.categories, category_key(label), category_key) > 0) ==
                    (input.reading == Input::Reading::among));
  }
  return std::ranges::is_sorted(holds) ? 1 : std::ranges::is_sorted(holds, std::greater{}) ? -1 : 0;
}

}  // namespace

void prepare(Model& model, const Problem& problem, std::span<const Row> rows, const Recipe& recipe) {
  const Table& table = *problem.table;
  const auto column = [&](const std::string& name) -> const Column& {
    if (std::ranges::count(model.targets, name, &Target::name) > 0)
      throw Error{"the recipe names the target {} as an input.", in_quotes(name)};
    return table.at(name);
  };
  for (const auto& [name, cost] : recipe.costs) column(name);
  for (const std::string& name : recipe.forbidden) {
    column(name);
    if (std::ranges::count(recipe.required, name) > 0)
      throw Error{"column {} is both required and forbidden.", in_quotes(name)};
  }
  for (const auto& [name, direction] : recipe.directions) check_direction(model, column(name));
  model.schema = table.schema();
  for (const std::string& name : recipe.protect) mark(model, name, &Link::is_protected);
  for (const std::string& name : recipe.freeze) mark(model, name, &Link::frozen);
  for (const std::string& name : recipe.required) {
    if (has_effect(model, table, spaced(rows, most_rows_probed), name)) continue;
    const std::vector<Feed> feeds = add_feeds(model.network, column(name), rows);
    if (feeds.empty()) throw Error{"column {} is required, but does not vary.", in_quotes(name)};
    for (const UnitId output : model.outputs()) {
      std::vector<Link>& links = model.network[output].links;
      for (const Feed& feed : feeds) links.insert(links.begin(), {feed.unit, 0});
    }
  }
}

Constraints::Constraints(const Model& model, const Recipe& recipe, const Table& table, std::span<const Row> rows)
    : recipe_{recipe}, table_{table}, rows_{spaced(rows, most_rows_probed)} {
  for (const UnitId id : computing_units(model)) {
    for (const Link& link : model.network[id].links) {
      if (link.frozen || link.is_protected) kept_links_.emplace(id, link.source);
    }
  }
}

std::string Constraints::lost(const Model& model) const {
  if (!guards_anything()) return "";
  const Network& network = model.network;
  const std::vector<UnitId> alive = feeding_order(network, model.outputs());
  for (const std::string& name : recipe_.required) {
    if (!has_effect(model, table_, rows_, name)) return "the required column " + in_quotes(name);
  }
  const std::set<UnitId> units{alive.begin(), alive.end()};
  for (const auto& [unit, source] : kept_links_) {
    if (!units.contains(unit) || std::ranges::count(network[unit].links, source, &Link::source) == 0)
      return "a frozen or protected link";
  }
  return "";
}

std::optional<int> Constraints::duty_of(const Model& model, const Unit& leaf) const {
  const std::string& column = column_of(model.network, leaf);
  const auto stated = recipe_.directions.find(column);
  if (stated == recipe_.directions.end() || (leaf.input && leaf.input->tests_presence())) return std::nullopt;
  if (!leaf.input) return leaf.links[0].weight > 0 ? stated->second : -stated->second;
  return stated->second * (leaf.reads_number() ? 1 : trend_of(*leaf.input, model.column(column)));
}

// Every activation rises, so a column's effect is monotone if the signs on each of its paths multiply up alike.
bool Constraints::enforce_directions(Model& model, const std::function<Survey()>& survey) const {
  if (recipe_.directions.empty()) return false;
  Network& network = model.network;
  const std::vector<UnitId> outputs = model.outputs();
  const std::vector<UnitId> order = feeding_order(network, outputs);
  std::map<UnitId, int> duties;
  for (const UnitId id : order) {
    const Unit& unit = network[id];
    if (const auto duty = unit.is_leaf() ? duty_of(model, unit) : std::nullopt) duties[id] = *duty;
    if (!unit.is_leaf() &&
        std::ranges::any_of(unit.links, [&](const Link& link) { return duties.contains(link.source); }))
      duties[id] = 1;
  }
  // A hidden unit's duty is the way that it mostly acts now.
  std::map<UnitId, double> effects;
  std::vector<std::pair<UnitId, UnitId>> wrong;
  for (const UnitId id : std::views::reverse(order)) {
    if (network[id].is_leaf() || !duties.contains(id)) continue;
    const double effect = std::ranges::count(outputs, id) > 0 ? 1 : effects[id];
    duties[id] = effect < 0 ? -1 : 1;
    for (const Link& link : network[id].links) effects[link.source] += effect * link.weight;
  }
  for (const UnitId id : order) {
    const Unit& unit = network[id];
    if (unit.is_leaf()) continue;
    for (const Link& link : unit.links) {
      const auto duty = duties.find(link.source);
      const bool switches = unit.is_product() && &link == &unit.links[1];
      if (duty != duties.end() && (switches || link.weight * duty->second * duties[id] <= 0))
        wrong.emplace_back(id, link.source);
    }
  }
  if (wrong.empty()) return false;
  const Survey values = survey();
  for (const auto& [id, source] : wrong) {
    if (network[id].is_product()) {
      values.remove_unit(model, id);
    } else {
      values.cut(network[id], source);
    }
  }
  fold_constants(model);
  return true;
}

bool Constraints::may_grow_from(const Network& network, const Unit& leaf) const {
  const auto is_read = [&](const std::string& name) { return reads(network, leaf, name); };
  return std::ranges::none_of(recipe_.forbidden, is_read) &&
         std::ranges::none_of(recipe_.costs,
                              [&](const auto& entry) { return entry.second > 1 && is_read(entry.first); });
}

}  // namespace limpid
