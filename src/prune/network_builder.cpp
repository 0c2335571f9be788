#include "network_builder.hpp"

#include <algorithm>
#include <array>
#include <numeric>

#include "limpid/core/evaluator.hpp"
#include "limpid/data/decimal.hpp"

namespace limpid {
namespace {

using Shape = Feature::Shape;

/// The shortest number that splits the sample's rows as the feature does. Returns whether it lies with the lower rows.
std::pair<double, bool> shortest_threshold(const Feature& feature, const SampleColumn& column) {
  const std::uint32_t rank = column.rank_of(feature.at);
  if (rank == 0 || rank == column.missing_rank()) return {feature.at, false};
  const double low = column.values[rank - 1];
  const double high = column.values[rank];
  const double roundest = round_between(column, low, high);
  if (roundest != low && roundest != high) return {roundest, false};
  // Between whole numbers, ">= 4" and "<= 3" are plainer than "> 3" and "< 4".
  const auto length = [&](double value) { return format_cell(std::abs(value), column.source->spec.kind).size(); };
  const bool takes_low = feature.shape == Shape::at_least ? length(low) < length(high) : length(low) <= length(high);
  return {takes_low ? low : high, takes_low};
}

Unit category_test(const Feature& feature, const SampleColumn& column) {
  std::vector<double> codes = column.values;
  std::ranges::sort(codes);
  std::array<std::vector<std::string>, 2> sides;
  for (const double code : codes) sides.at(feature.members[code] ? 1 : 0).push_back(column.source->spec.labels[code]);
  const std::string& name = column.source->spec.name;
  if (sides[1].empty() && feature.if_missing) return {.input = Input{name, Input::Reading::missing}};
  if (sides[0].empty() && !feature.if_missing) return {.input = Input{name, Input::Reading::present}};
  const bool negated = sides[1].empty() || (!sides[0].empty() && sides[0].size() < sides[1].size());
  return {.input = Input{name, negated ? Input::Reading::not_among : Input::Reading::among, sides.at(negated ? 0 : 1)},
          .if_missing = feature.if_missing ? std::optional{1.0} : std::nullopt};
}

}  // namespace

UnitId add_feature(Network& network, const Sample& sample, const Feature& feature) {
  const SampleColumn& column = sample.columns[feature.column];
  const std::string& name = column.source->spec.name;
  if (feature.shape == Shape::among) return network.add(category_test(feature, column));
  if (feature.shape == Shape::missing) return network.add({.input = Input{name, Input::Reading::missing}});
  if (feature.shape == Shape::present) return network.add({.input = Input{name, Input::Reading::present}});

  const UnitId number = network.number_input(name);
  if (feature.shape == Shape::slope && feature.at == 0) return number;
  const double direction = feature.shape == Shape::below || feature.shape == Shape::less_than ? -1 : 1;
  Unit unit{.bias = -direction * feature.at,
            .links = {{.source = number, .weight = direction}},
            .if_missing = feature.if_missing ? 1 : 0};
  if (feature.is_threshold()) {
    const auto [threshold, with_lower] = shortest_threshold(feature, column);
    unit.activation = with_lower == (direction > 0) ? Activation::strict_step : Activation::step;
    unit.bias = -direction * threshold;
  } else if (feature.shape == Shape::doublings) {
    std::tie(unit.activation, unit.shape, unit.bias) = std::tuple{Activation::doublings, feature.at, 0.0};
  } else if (feature.shape != Shape::slope) {
    unit.activation = Activation::hinge;
  }
  unit.bias += 0.0;
  return network.add(std::move(unit));
}

Plan on_rows(Plan plan, const Sample& sample, std::span<const Row> rows) {
  Network network;
  std::vector<UnitId> units;
  std::map<const Signal*, std::size_t> places;
  std::vector<Term*> terms;
  for (Node& node : plan.nodes) {
    for (Term& term : node.terms) {
      if (!term.signal) continue;
      terms.push_back(&term);
      if (places.try_emplace(term.signal.get(), units.size()).second)
        units.push_back(add_feature(network, sample, leaf_of(term).feature));
    }
  }
  const std::vector<std::vector<double>> values = unit_values(network, units, *sample.problem->table, rows);
  std::vector<std::shared_ptr<const Signal>> signals(units.size());
  for (Term* term : terms) {
    const std::size_t place = places.at(term->signal.get());
    if (!signals[place]) {
      const Leaf& leaf = leaf_of(*term);
      auto moved = std::make_shared<Leaf>(Signal{Floats(padded_rows(rows.size()))}, leaf.feature, leaf.scale);
      std::ranges::transform(values[place], moved->values.begin(),
                             [&](double value) { return std::clamp(value / leaf.scale, -1e6, 1e6); });
      signals[place] = std::move(moved);
    }
    term->signal = signals[place];
  }
  return plan;
}

UnitId NetworkBuilder::gate(std::size_t node) {
  const Plan& plan = rounded_.plan;
  const Node& gate = plan.nodes[node];
  const std::size_t sum = sum_behind(plan, node);
  Unit unit{.activation = gate.activation, .bias = rounded_.weights[node][0] + 0.0};
  std::size_t uses = 0;
  for (const std::size_t user : plan.order()) {
    uses += std::ranges::count_if(plan.nodes[user].terms,
                                  [&](const Term& term) { return !term.signal && !term.cut && term.node == sum; });
  }
  // A syndrome or a smooth unit is one unit with its sum. A hinge reads better apart from its score.
  if (uses == 1 && gate.activation != Activation::hinge && gate.terms[0].weight > 0) {
    unit.links = links(sum);
  } else {
    unit.links = {{.source = source(gate.terms[0]), .weight = gate.terms[0].weight}};
  }
  return network_.add(std::move(unit));
}

UnitId NetworkBuilder::source(const Term& term) {
  if (term.signal) return add_feature(network_, sample_, leaf_of(term).feature);
  if (const auto known = units_.find(term.node); known != units_.end()) return known->second;
  const UnitId id = is_sum(rounded_.plan, term.node) ? network_.add({.links = links(term.node)}) : gate(term.node);
  return units_[term.node] = id;
}

std::vector<Link> NetworkBuilder::links(std::size_t node) {
  const Plan& plan = rounded_.plan;
  const std::vector<Term>& terms = plan.nodes[node].terms;
  std::vector<std::size_t> order(terms.size());
  std::iota(order.begin(), order.end(), 0);
  // Conditions by their points, then slopes by their effect; equals in the order of the table's columns.
  std::ranges::stable_sort(order, {}, [&](std::size_t i) {
    const bool condition = is_condition(plan, terms[i]);
    return std::tuple{!condition, -std::abs(condition ? rounded_.weights[node][i + 1] : terms[i].weight),
                      terms[i].signal ? leaf_of(terms[i]).feature.column : 0};
  });
  std::vector<Link> links;
  for (const std::size_t i : order) {
    if (const double weight = rounded_.weights[node][i + 1]; weight != 0)
      links.push_back({.source = source(terms[i]), .weight = weight});
  }
  return links;
}

}  // namespace limpid
