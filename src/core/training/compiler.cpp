#include "limpid/core/training/compiler.hpp"

#include <algorithm>
#include <numbers>

#include "limpid/core/evaluator.hpp"
#include "limpid/core/graph.hpp"
#include "limpid/core/metrics.hpp"
#include "limpid/core/surgery.hpp"

namespace limpid {
namespace {

Head head_for(const Target& target, const Table& table, std::span<const Row> rows, std::span<const double> weights) {
  const Column truth = known_truth(target, table, rows);
  if (target.task == Task::numbers)
    return make_head(target.growth ? Response::growth : Response::number, truth, rows, weights);
  return make_head(target.has_cutoff() ? Response::two_classes : Response::many_classes, truth, rows, weights);
}

}  // namespace

Compiler::Compiler(const Model& model, const Table& table, Rows rows, std::span<const double> weights)
    : goal{.rows = rows.size()}, table_{&table}, rows_{std::move(rows)} {
  for (const Target& target : model.targets) goal.heads.push_back(head_for(target, table, rows_, weights));
}

void Compiler::read_signals(const Network& network, std::span<const UnitId> leaves) {
  if (leaves.empty()) return;
  const std::vector<std::vector<double>> columns = unit_values(network, leaves, *table_, rows_);
  for (std::size_t i = 0; i < leaves.size(); ++i) {
    const Spread spread = network[leaves[i]].is_condition() ? Spread{} : spread_of(columns[i]);
    const Scaling scaling = values_[leaves[i]] = {std::abs(spread.mean) > spread.deviation / 2 ? spread.mean : 0,
                                                  spread.deviation > 0 ? spread.deviation : 1};
    const auto signal = [&](double shift) {
      auto made = std::make_shared<Signal>(Floats(padded_rows(rows_.size())));
      std::ranges::transform(columns[i], made->values.begin(),
                             [&](double value) { return (value - shift) / scaling.scale; });
      return made;
    };
    const auto plain = signal(0);
    signals_[leaves[i]] = {scaling.shift == 0 ? plain : signal(scaling.shift), plain};
  }
}

void Compiler::scale_outputs(const Model& model) {
  for (std::size_t t = 0; t < model.targets.size(); ++t) {
    const Target& target = model.targets[t];
    const Head& head = goal.heads[t];
    for (std::size_t k = 0; k < target.outputs.size(); ++k) {
      Scaling& scaling = sums_[target.outputs[k]];
      if (const auto& growth = target.growth) {
        scaling = {growth->doubling * std::log2(head.scale / growth->base), growth->doubling / std::numbers::ln2};
      } else if (target.task == Task::numbers) {
        scaling = {head.centre, head.scale};
      } else {
        const Odds odds = target.odds.value_or(Odds{.doubling = std::numbers::ln2, .even_at = target.cutoff});
        scaling = {odds.factors.empty() ? odds.even_at : -odds.doubling * std::log2(odds.factors[k]),
                   odds.doubling / std::numbers::ln2};
      }
    }
  }
}

void Compiler::scale_hidden(const Unit& unit) {
  // Sums that are passed on as they are come in the user's units. A power of two tames them without rounding.
  double size = unit.is_product() ? 1 : std::abs(unit.bias);
  for (const Link& link : unit.links) {
    const double part = link.weight * values_.at(link.source).scale;
    size = unit.is_product() ? size * part : std::hypot(size, part);
  }
  const bool keeps_scale = unit.activation == Activation::linear || unit.activation == Activation::hinge;
  const double scale = unit.is_product()            ? size
                       : has_width(unit.activation) ? unit.shape
                       : !keeps_scale || size == 0  ? 1
                       : size > 1.0 / 8 && size < 8 ? 1
                                                    : std::exp2(std::ilogb(size));
  sums_[unit.id] = {0, scale};
  values_[unit.id] = {0, keeps_scale ? scale : 1};
}

double Compiler::shift_for(const Unit& unit, const Link& link) const {
  return unit.has_fixed_bias() ? 0 : values_.at(link.source).shift;
}

Plan Compiler::compile(const Model& model, Allowed allowed) {
  const Network& network = model.network;
  units_ = model.outputs();
  Plan plan{.outputs = units_.size()};
  nodes_.clear();
  for (const UnitId id : units_) nodes_.emplace(id, nodes_.size());
  std::vector<UnitId> unread;
  for (const UnitId id : feeding_order(network, model.outputs())) {
    if (network[id].is_leaf()) {
      if (!signals_.contains(id)) unread.push_back(id);
    } else if (nodes_.emplace(id, units_.size()).second) {
      units_.push_back(id);
    }
  }
  read_signals(network, unread);
  scale_outputs(model);
  for (const UnitId id : std::span{units_}.subspan(plan.outputs)) scale_hidden(network[id]);

  for (const UnitId id : units_) {
    const Unit& unit = network[id];
    const Scaling own = sums_.at(id);
    Node node{.activation = unit.activation,
              .shape = has_width(unit.activation) ? 1 : static_cast<float>(unit.shape),
              .fixed_bias = unit.has_fixed_bias(),
              .is_product = unit.is_product()};
    double bias = unit.bias - own.shift;
    for (const Link& link : unit.links) {
      Term& term = node.terms.emplace_back();
      if (const auto leaf = signals_.find(link.source); leaf != signals_.end()) {
        term.signal = node.fixed_bias ? leaf->second.plain : leaf->second.shifted;
      } else {
        term.node = nodes_.at(link.source);
      }
      term.weight = link.weight * values_.at(link.source).scale / own.scale;
      term.fixed =
          link.frozen || is_structural(network, unit, link) || (allowed == Allowed::is_held && !link.allowed.empty());
      bias += link.weight * shift_for(unit, link);
    }
    node.bias = bias / own.scale;
    plan.add(std::move(node));
  }
  return plan;
}

void Compiler::write_back(const Engine& engine, Network& network) const {
  for (const std::size_t position : engine.movable()) {
    const Slot slot = engine.slot(position);
    Unit& unit = network[units_[slot.node]];
    const Scaling own = sums_.at(unit.id);
    const double weight = engine.weights()[position] * own.scale;
    if (!std::isfinite(weight)) continue;
    // A bias comes before its unit's links, and is corrected as each of them changes.
    if (slot.is_bias()) {
      unit.bias = weight + own.shift;
      for (const Link& link : unit.links) unit.bias -= link.weight * shift_for(unit, link);
      continue;
    }
    Link& link = unit.links[slot.term()];
    const double trained = link.nearest_allowed(weight / values_.at(link.source).scale);
    unit.bias -= (trained - link.weight) * shift_for(unit, link);
    link.weight = trained;
  }
}

}  // namespace limpid
