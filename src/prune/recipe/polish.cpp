#include <algorithm>
#include <numeric>
#include <utility>

#include "choose.hpp"
#include "limpid/core/surgery.hpp"
#include "limpid/data/decimal.hpp"
#include "limpid/data/text.hpp"
#include "recipe/passes.hpp"

namespace limpid {
namespace {

/// Larger networks are rounded all at once.
constexpr std::size_t most_rounded_singly = 150;
constexpr int most_digits = 9;

bool is_marked(const Link& link) { return link.frozen || link.is_protected; }

/// A condition that holds in the training rows where this one does not.
UnitId add_plain_opposite(Model& model, UnitId id) {
  using Reading = Input::Reading;
  const bool is_written_in_place = model.network[id].is_leaf() && model.network[id].name.empty();
  const UnitId opposite = add_opposite(model.network, id);
  if (!is_written_in_place) return opposite;
  Unit& unit = model.network[opposite];
  const ColumnSpec& column = model.column(column_of(model.network, unit));
  if (unit.if_missing && !column.has_missing) unit.if_missing = 0;
  // Of two categories, the other one reads better than "not" this one.
  if (auto& input = unit.input;
      input && column.labels.size() == 2 && input->categories.size() == 1 && input->reading == Reading::not_among) {
    input->categories = {column.labels[category_key(input->categories[0]) == category_key(column.labels[0]) ? 1 : 0]};
    input->reading = Reading::among;
  }
  return opposite;
}

/// A step on conditions of equal weight becomes "at least so many of" them or their opposites.
bool as_syndrome(Model& model, UnitId id) {
  Unit unit = model.network[id];
  const double size = std::abs(unit.links[0].weight);
  if (size == 0 || !std::ranges::all_of(unit.links, [&](const Link& link) {
        return model.network[link.source].is_condition() && (unit.links.size() == 1 || std::abs(link.weight) == size) &&
               (!is_marked(link) || link.weight == 1);
      }))
    return false;
  for (Link& link : unit.links) {
    if (link.weight < 0)
      std::tie(unit.bias, link.source) = std::pair{unit.bias - size, add_plain_opposite(model, link.source)};
    if (link.weight != 1) link.allowed.clear();
    link.weight = 1;
  }
  const double needed = unit.activation == Activation::step ? std::ceil(-unit.bias / size - sum_tolerance)
                                                            : std::floor(-unit.bias / size + sum_tolerance) + 1;
  std::tie(unit.activation, unit.bias) = std::pair{Activation::step, 0.0 - needed};
  if (unit.links.size() == 1 && needed == 1 && !is_marked(unit.links[0]))
    replace_source(model.network, id, unit.links[0].source);
  model.network[id] = std::move(unit);
  return true;
}

/// A step on one number becomes a test of its cell, at the roundest place between the same two rows.
bool as_threshold(Model& model, UnitId id, const Problem& problem, std::span<const Row> rows) {
  Unit& unit = model.network[id];
  const Link link = unit.links[0];
  const Unit& source = model.network[link.source];
  if (unit.links.size() > 1 || is_marked(link) || link.weight == 0 || !source.is_leaf() || source.is_condition() ||
      source.activation != Activation::linear)
    return false;
  const Column& column = problem.table->at(column_of(model.network, source));
  const double exact = -unit.bias / link.weight - source.bias;
  double below = std::numeric_limits<double>::lowest();
  double above = std::numeric_limits<double>::max();
  for (const Row row : rows) {
    const double value = column.numbers[row];
    if (value < exact) below = std::max(below, value);
    if (value >= exact) above = std::min(above, value);
  }
  if (!std::isfinite(above - below)) return false;
  const double at = column.spec.kind == Kind::date ? above : roundest_between(std::lerp(below, above, 0.01), above);
  const double direction = link.weight > 0 ? 1 : -1;
  unit = {.id = id,
          .activation = direction > 0 ? Activation::step : Activation::strict_step,
          .bias = 0.0 - direction * at,
          .links = {{source.input ? source.id : source.links[0].source, direction}},
          .if_missing = column.spec.has_missing && unit.bias >= 0 ? 1 : 0};
  return true;
}

/// Any other step reads best as a score and a test of it.
void as_test_of_score(Model& model, UnitId id) {
  const Unit unit = model.network[id];
  if (unit.links.size() == 1 && std::abs(unit.links[0].weight) == 1 && !model.network[unit.links[0].source].is_leaf())
    return;
  model.network[id].name.clear();
  const UnitId score = model.network.add({.name = unit.name, .links = unit.links, .frozen_bias = true});
  model.network[id].links = {{.source = score}};
}

void round_weights(Pruner& pruner) {
  Model& model = pruner.model;
  std::vector<double*> weights;
  std::vector<double*> biases;
  for (const UnitId id : computing_units(model)) {
    Unit& unit = model.network[id];
    for (Link& link : unit.links) {
      if (is_free(model.network, unit, link) && link.allowed.empty()) weights.push_back(&link.weight);
    }
    if (has_width(unit.activation) && !std::ranges::any_of(unit.links, &Link::frozen)) weights.push_back(&unit.shape);
    if (!unit.has_fixed_bias()) biases.push_back(&unit.bias);
  }
  weights.insert(weights.end(), biases.begin(), biases.end());

  const bool held = pruner.holds(model);
  const double before = judge(pruner.problem, model, pruner.sets.training).loss;
  const auto shorten = [&](std::span<double* const> some, double allowance) {
    std::vector<double> exact;
    for (const double* weight : some) exact.push_back(*weight);
    for (int digits = 1; digits <= most_digits; ++digits) {
      bool moved = false;
      for (std::size_t i = 0; i < some.size(); ++i) moved |= (*some[i] = round_to_digits(exact[i], digits)) != exact[i];
      if (!moved) return;
      if (judge(pruner.problem, model, pruner.sets.training).loss <= before + allowance * (before + 1e-4) &&
          (!held || pruner.holds(model)))
        return;
    }
    for (std::size_t i = 0; i < some.size(); ++i) *some[i] = exact[i];
  };
  shorten(weights, weights.size() > most_rounded_singly ? 0.01 : 0.002);
  for (std::size_t i = 0; i < weights.size() && weights.size() <= most_rounded_singly && !pruner.stopped(); ++i)
    shorten({&weights[i], 1}, 0.002 + 0.02 * (i + 1) / weights.size());
}

/// Points start from zero, and whole points have a whole cut-off.
void settle_cutoff(Network& network, Target& target) {
  Unit& output = network[target.outputs[0]];
  if (!target.has_cutoff() || !target.odds) return;
  target.cutoff = round_to_digits(target.cutoff - output.bias, 12) + 0.0;
  target.odds->even_at = round_to_digits(target.odds->even_at - std::exchange(output.bias, 0), 12) + 0.0;
  const bool whole = std::ranges::all_of(output.links, [&](const Link& link) {
    return network[link.source].is_condition() && link.weight == std::floor(link.weight);
  });
  if (whole && target.least_lead == 0) target.cutoff = std::ceil(target.cutoff - sum_tolerance) + 0.0;
}

}  // namespace

void polish(Pruner& pruner) {
  Model& model = pruner.model;
  const bool held = pruner.holds(model);
  const auto try_edit = [&](const std::function<void(Model&)>& edit) {
    Model trial = model;
    edit(trial);
    fold_constants(trial);
    if ((!held || pruner.holds(trial)) && pruner.constraints.lost(trial).empty()) model = std::move(trial);
  };
  const Survey survey = pruner.tuner.survey(model);
  for (const UnitId id : hidden_units(model)) {
    if (survey.spread(id).deviation == 0) try_edit([&](Model& trial) { survey.remove_unit(trial, id); });
  }
  std::vector<UnitId> weighted_steps;
  for (const UnitId id : hidden_units(model)) {
    if (!is_step(model.network[id].activation) || model.network[id].links.empty()) continue;
    try_edit([&](Model& trial) {
      if (!as_syndrome(trial, id) && !as_threshold(trial, id, pruner.problem, pruner.sets.training))
        weighted_steps.push_back(id);
    });
  }
  round_weights(pruner);
  for (const UnitId id : weighted_steps) as_test_of_score(model, id);
  for (Target& target : model.targets) {
    const Target exact = target;
    const Unit output = model.network[target.outputs[0]];
    settle_cutoff(model.network, target);
    // A margin is measured from the cut-off, which must then stay where it is.
    if (held && !pruner.holds(model)) std::tie(target, model.network[output.id]) = std::pair{exact, output};
  }
}

}  // namespace limpid
