#include "limpid/core/training/train.hpp"

#include <algorithm>
#include <map>
#include <numbers>

#include "limpid/core/evaluator.hpp"
#include "limpid/core/graph.hpp"
#include "limpid/core/metrics.hpp"
#include "limpid/data/text.hpp"

namespace limpid {
namespace {

/// A unit's value is `shift + scale *` that of its signal or node.
struct Scaling {
  double shift = 0;
  double scale = 1;
};

Head head_for(const Target& target, const Table& table, std::span<const Row> rows, std::span<const double> weights) {
  if (target.task == Task::numbers) {
    const Column& truth = table.at(target.name);
    if (!truth.numeric())
      throw Error{"the model predicts a number, but column {} holds categories.", in_quotes(target.name)};
    return make_head(target.growth ? Response::growth : Response::number, truth, rows, weights);
  }
  Column truth = as_categories(table.at(target.name));
  std::vector<std::string> classes = target.classes;
  std::vector<std::uint32_t> class_of = match_classes(truth, classes);
  if (classes.size() > target.classes.size()) {
    throw Error{"column {} has the class {}, which the model lacks.", in_quotes(target.name),
                in_quotes(classes.back())};
  }
  class_of.push_back(classes.size());
  for (std::uint32_t& code : truth.codes) code = class_of[code];
  truth.spec.labels = std::move(classes);
  return make_head(target.has_cutoff() ? Response::two_classes : Response::many_classes, truth, rows, weights);
}

Scaling output_scaling(const Target& target, const Head& head, std::size_t output) {
  if (head.response == Response::number) return {head.centre, head.scale};
  if (const auto& growth = target.growth) {
    return {growth->doubling * std::log2(head.scale / growth->base), growth->doubling / std::numbers::ln2};
  }
  const Odds odds = target.odds.value_or(Odds{.doubling = std::numbers::ln2, .even_at = target.cutoff});
  const double even_at = odds.factors.empty() ? odds.even_at : -odds.doubling * std::log2(odds.factors[output]);
  return {even_at, odds.doubling / std::numbers::ln2};
}

/// A model as a plan on the training rows followed by the held-out ones, and the way back.
class Compiled {
 public:
  Compiled(const Model& model, const Table& table, std::span<const Row> rows, std::span<const double> weights)
      : goal{.rows = rows.size()}, units_{model.outputs()} {
    for (const Target& target : model.targets) {
      goal.heads.push_back(head_for(target, table, rows, weights));
      for (std::size_t k = 0; k < target.outputs.size(); ++k) {
        scalings_[target.outputs[k]] = output_scaling(target, goal.heads.back(), k);
      }
    }
    const std::vector<UnitId> outputs = units_;
    std::vector<UnitId> leaves;
    for (const UnitId id : feeding_order(model.network, outputs)) {
      const Unit& unit = model.network[id];
      if (unit.input || unit.is_cell_unit()) {
        leaves.push_back(id);
      } else if (!scalings_.contains(id)) {
        units_.push_back(id);
      }
    }
    std::map<UnitId, Term> terms = read_signals(model.network, leaves, table, rows);
    for (std::size_t node = 0; node < units_.size(); ++node) terms[units_[node]].node = node;

    plan.outputs = outputs.size();
    for (const UnitId id : units_) {
      const Unit& unit = model.network[id];
      const Scaling own = scalings_[id];
      Node node{.activation = unit.activation, .shape = static_cast<float>(unit.shape)};
      double bias = unit.bias - own.shift;
      for (const Link& link : unit.links) {
        Term& term = node.terms.emplace_back(terms[link.source]);
        term.weight = link.weight * scalings_[link.source].scale / own.scale;
        term.fixed = link.frozen;
        bias += link.weight * scalings_[link.source].shift;
      }
      node.bias = bias / own.scale;
      node.fixed_bias = !unit.links.empty() && std::ranges::all_of(unit.links, &Link::frozen);
      plan.add(std::move(node));
    }
  }

  /// Only movable weights are written, so the rest keep every digit.
  void write_back(const Engine& engine, Network& network) {
    for (const std::size_t position : engine.movable()) {
      const Slot slot = engine.slot(position);
      Unit& unit = network[units_[slot.node]];
      const Scaling own = scalings_[unit.id];
      const double weight = engine.weights()[position] * own.scale;
      // A bias comes before its unit's links, and is corrected as each of them changes.
      if (slot.is_bias()) {
        unit.bias = weight + own.shift;
        for (const Link& link : unit.links) unit.bias -= link.weight * scalings_[link.source].shift;
        continue;
      }
      Link& link = unit.links[slot.term()];
      const Scaling source = scalings_[link.source];
      double trained = weight / source.scale;
      if (!link.allowed.empty())
        trained = std::ranges::min(link.allowed, {}, [&](double each) { return std::abs(each - trained); });
      unit.bias -= (trained - link.weight) * source.shift;
      link.weight = trained;
    }
  }

  Plan plan;
  Goal goal;

 private:
  std::map<UnitId, Term> read_signals(const Network& network, std::span<const UnitId> leaves, const Table& table,
                                      std::span<const Row> rows) {
    std::map<UnitId, Term> terms;
    std::vector<std::vector<double>> columns(leaves.size());
    Evaluator evaluator{network, leaves, table};
    evaluator.run_blocks(rows, [&](std::size_t /*first*/, std::size_t /*count*/) {
      for (std::size_t i = 0; i < leaves.size(); ++i)
        std::ranges::copy(evaluator.values(leaves[i]), std::back_inserter(columns[i]));
    });
    for (std::size_t i = 0; i < leaves.size(); ++i) {
      const Spread spread = network[leaves[i]].is_condition() ? Spread{} : spread_of(columns[i]);
      const Scaling scaling = scalings_[leaves[i]] = {spread.mean, spread.deviation > 0 ? spread.deviation : 1};
      Signal signal{Floats(padded_rows(rows.size()))};
      std::ranges::transform(columns[i], signal.values.begin(),
                             [&](double value) { return (value - scaling.shift) / scaling.scale; });
      terms[leaves[i]].signal = std::make_shared<Signal>(std::move(signal));
    }
    return terms;
  }

  /// The unit of each node.
  std::vector<UnitId> units_;
  std::map<UnitId, Scaling> scalings_;
};

}  // namespace

TrainResult train(Model model, const Table& table, const Split& split, const TrainOptions& options,
                  const std::stop_token& stop) {
  validate(model);
  if (split.training.empty()) throw Error{"there are no rows to train on."};
  // The held-out rows follow the training ones from a block of their own, so both share signals and scaling.
  Rows rows = split.training;
  Random{options.optimiser.seed}.shuffle(rows);
  rows.resize(padded_rows(rows.size()), rows[0]);
  const Batch held_out{rows.size(), padded_rows(split.held_out.size())};
  rows.insert(rows.end(), split.held_out.begin(), split.held_out.end());
  std::vector<double> weights;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    const bool filler = i >= split.training.size() && i < held_out.first;
    weights.push_back(filler ? 0 : options.row_weights.empty() ? 1 : options.row_weights[rows[i]]);
  }

  Compiled compiled{model, table, rows, weights};
  Goal training_goal = compiled.goal;
  training_goal.rows = held_out.first;
  Engine engine{training_goal, Engine::Units::plain};
  Engine judge{compiled.goal, Engine::Units::plain};
  engine.load(compiled.plan);
  judge.load(compiled.plan);

  std::vector<double> losses;
  std::size_t best_epoch = 0;
  Floats best;
  const auto is_improving = [&] {
    if (held_out.rows == 0) return true;
    judge.weights() = engine.weights();
    losses.push_back(judge.forward(held_out) / split.held_out.size());
    if (best.empty() || losses.back() < losses[best_epoch]) {
      best_epoch = losses.size() - 1;
      best = engine.weights();
    }
    return losses.size() - best_epoch <= options.patience;
  };
  is_improving();
  OptimiserOptions optimiser = options.optimiser;
  optimiser.after_epoch = [&] {
    const bool wanted = !options.optimiser.after_epoch || options.optimiser.after_epoch();
    return is_improving() && wanted && !stop.stop_requested();
  };
  optimise(engine, optimiser);
  if (!best.empty()) engine.weights() = best;
  compiled.write_back(engine, model.network);

  std::vector<std::string> columns = model.inputs();
  for (Target& target : model.targets) {
    columns.push_back(target.name);
    target.certainties.clear();
  }
  std::ranges::sort(rows);
  rows.erase(std::ranges::unique(rows).begin(), rows.end());
  model.seen.push_back(record_seen(table, rows, columns));
  model.measured.reset();
  return {std::move(model), std::move(losses)};
}

}  // namespace limpid
