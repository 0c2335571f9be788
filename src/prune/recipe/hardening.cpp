// The passes that make weights and activations discrete.
#include <algorithm>

#include "limpid/core/evaluator.hpp"
#include "limpid/core/surgery.hpp"
#include "limpid/data/decimal.hpp"
#include "recipe/passes.hpp"

namespace limpid {
namespace {

bool has_frozen_link(const Unit& unit) { return std::ranges::any_of(unit.links, &Link::frozen); }

/// Whether the unit's activation may change. If all its links in, or one out, are frozen, its value must stay.
bool may_reshape(const Model& model, const Unit& unit) {
  return !(has_frozen_link(unit) && unit.has_fixed_bias()) &&
         std::ranges::none_of(computing_units(model), [&](UnitId user) {
           return std::ranges::any_of(model.network[user].links, [&](const Link& link) {
             return link.source == unit.id && !is_free(model.network, model.network[user], link);
           });
         });
}

/// Lets a unit's users allow for its old value being about `line` of its new one. A snapped weight keeps its size.
void compensate(Model& model, UnitId id, const Line& line, double new_mean) {
  for (const UnitId user : computing_units(model)) {
    Unit& unit = model.network[user];
    for (Link& link : unit.links) {
      if (link.source != id) continue;
      const double weight = link.allowed.empty() ? link.weight * line.slope : link.weight;
      if (!unit.frozen_bias) unit.bias += link.weight * (line.intercept + line.slope * new_mean) - weight * new_mean;
      link.weight = weight;
    }
  }
}

void reshape(Model& model, UnitId id, Activation activation, const Survey& survey) {
  Unit& unit = model.network[id];
  std::vector<double> sums(survey.values(id).size(), unit.bias);
  for (const Link& link : unit.links) {
    for (std::size_t row = 0; row < sums.size(); ++row) sums[row] += link.weight * survey.values(link.source)[row];
  }
  // Where the old curve is at half its height, and the width of the ramp that is nearest to it.
  const double middle = unit.activation == Activation::ramp ? unit.shape / 2
                        : has_width(unit.activation)        ? 0
                                                            : survey.spread(id).mean;
  const double width = unit.shape * (unit.activation == Activation::logistic ? 5
                                     : unit.activation == Activation::tanh   ? 2.5
                                                                             : 4);
  unit.activation = activation;
  unit.shape = is_step(activation) ? 1 : activation == Activation::ramp ? width : width / 5;
  const double shift = unit.frozen_bias ? 0 : (activation == Activation::ramp ? width / 2 : 0) - middle;
  unit.bias += shift;
  for (double& sum : sums) sum += shift;
  activate(unit, sums);
  Line line = fit_line(sums, survey.values(id));
  if (line.slope <= 0) line = {1, survey.spread(id).mean - spread_of(sums).mean};
  compensate(model, id, line, spread_of(sums).mean);
}

void scale_sum(Unit& unit, double factor) {
  unit.bias *= factor;
  for (Link& link : unit.links) link.weight *= factor;
}

class Snapper {
 public:
  Snapper(Pruner& pruner, const Pass& pass) : pruner_{pruner}, pass_{pass} {}

  /// Wherever a sum's scale makes no difference, brings it to where the weights are nearest to allowed ones.
  void fit_scales(Model& model) const {
    const Survey survey = pruner_.tuner.survey(model);
    for (const UnitId id : hidden_units(model)) {
      Unit& unit = model.network[id];
      if (!has_width(unit.activation) && !is_step(unit.activation)) continue;
      const double factor = best_factor(model, {&id, 1}, survey);
      scale_sum(unit, factor);
      if (has_width(unit.activation)) unit.shape *= factor;
    }
    for (Target& target : model.targets) {
      if (!target.odds || pass_.keep.standard.margin > 0) continue;
      Odds& odds = *target.odds;
      const double factor = best_factor(model, target.outputs, survey);
      for (const UnitId id : target.outputs) scale_sum(model.network[id], factor);
      for (double* points : {&target.cutoff, &target.least_lead, &odds.even_at, &odds.doubling}) *points *= factor;
    }
  }

  [[nodiscard]] std::vector<Change> propose(const Survey& survey) const {
    const Network& network = pruner_.model.network;
    std::vector<Change> changes;
    for (const UnitId id : computing_units(pruner_.model)) {
      const Unit& unit = network[id];
      for (std::size_t i = 0; i < unit.links.size(); ++i) {
        if (!is_free(network, unit, unit.links[i]) || !unit.links[i].allowed.empty()) continue;
        const Link snapped = snap(pruner_.model, unit, unit.links[i], 1, survey);
        const auto apply = [&survey, id, snapped](Model& trial) {
          Unit& own = trial.network[id];
          if (snapped.weight == 0) return survey.cut(own, snapped.source);
          const auto link = std::ranges::find_if(
              own.links, [&](const Link& each) { return each.source == snapped.source && each.allowed.empty(); });
          if (link == own.links.end()) return;
          if (!own.frozen_bias) own.bias += (link->weight - snapped.weight) * survey.spread(snapped.source).mean;
          *link = snapped;
        };
        changes.push_back({{id, snapped.source}, apply, {{id, i + 1, snapped.weight}}});
      }
    }
    return changes;
  }

 private:
  [[nodiscard]] Link snap(const Model& model, const Unit& unit, Link link, double factor, const Survey& survey) const {
    double step = 1;
    if (pass_.scaled) {
      const auto size = [&](UnitId id) { return survey.spread(id).deviation > 0 ? survey.spread(id).deviation : 1; };
      const Unit& source = model.network[link.source];
      if (!source.is_condition() && !has_width(source.activation)) step /= size(link.source);
      for (const Target& target : model.targets) {
        if (target.task == Task::numbers && target.outputs[0] == unit.id)
          step *= target.growth ? 1 : pruner_.problem.targets[&target - model.targets.data()].spread.deviation;
      }
    }
    for (const double value : pass_.values) {
      if (value != 0 || !link.is_protected)
        link.allowed.push_back(round_to_digits(value * round_to_digits(step, 1), 12));
    }
    link.weight = link.nearest_allowed(factor * link.weight);
    return link;
  }

  [[nodiscard]] double best_factor(const Model& model, std::span<const UnitId> units, const Survey& survey) const {
    std::vector<std::pair<const Unit*, const Link*>> links;
    for (const UnitId id : units) {
      for (const Link& link : model.network[id].links) {
        if (!is_free(model.network, model.network[id], link) || !link.allowed.empty()) return 1;
        links.emplace_back(&model.network[id], &link);
      }
    }
    const auto error = [&](double factor) {
      double squares = 0;
      for (const auto& [unit, link] : links)
        squares += std::pow((snap(model, *unit, *link, factor, survey).weight / factor - link->weight) *
                                survey.spread(link->source).deviation,
                            2);
      return squares;
    };
    // Each candidate puts one of the weights exactly on an allowed value.
    std::pair best{error(1), 1.0};
    for (std::size_t i = 0; i < links.size(); i += 1 + links.size() / 16) {
      const auto& [unit, link] = links[i];
      for (const double value : snap(model, *unit, *link, 1, survey).allowed) {
        const double factor = value / link->weight;
        if (factor > 0 && std::isfinite(factor)) best = std::min(best, {error(factor), factor});
      }
    }
    return best.second;
  }

  Pruner& pruner_;
  const Pass& pass_;
};

}  // namespace

std::size_t snap_weights(Pruner& pruner, const Pass& pass, bool before_hardening) {
  const Snapper snapper{pruner, pass};
  for (const UnitId id : hidden_units(pruner.model)) {
    const Unit& unit = pruner.model.network[id];
    const bool is_signed = unit.activation == Activation::tanh || unit.activation == Activation::softsign;
    if (!before_hardening || !is_signed || !may_reshape(pruner.model, unit)) continue;
    Model trial = pruner.model;
    reshape(trial, id, Activation::logistic, pruner.tuner.survey(trial));
    if (pruner.holds(trial)) {
      pruner.model = std::move(trial);
    } else {
      pruner.attempt(std::move(trial), pass.anyway);
    }
  }
  // A set given earlier gives way to this one.
  for (const UnitId id : computing_units(pruner.model)) {
    for (Link& link : pruner.model.network[id].links) {
      if (!link.frozen) link.allowed.clear();
    }
  }
  snapper.fit_scales(pruner.model);
  pruner.run(pass, [&](const Survey& survey) { return snapper.propose(survey); });
  return snapper.propose(pruner.tuner.survey(pruner.model)).size();
}

std::size_t harden_units(Pruner& pruner, const Pass& pass) {
  const Activation activation = pass.kind == Pass::Kind::steps ? Activation::step : Activation::ramp;
  const auto propose = [&](const Survey& /*survey*/) {
    const Network& network = pruner.model.network;
    std::vector<Change> changes;
    std::map<UnitId, double> depths;
    for (const UnitId id : hidden_units(pruner.model)) {
      const Unit& unit = network[id];
      for (const Link& link : unit.links) depths[id] = std::max(depths[id], depths[link.source] + 1);
      const bool bends =
          has_width(unit.activation) || (unit.activation == Activation::hinge && activation == Activation::step);
      if (!bends || unit.activation == activation || !may_reshape(pruner.model, unit)) continue;
      // Early units go first, since nothing behind a step can be trained.
      changes.push_back({.key = {id, id},
                         .apply = [&pruner, id, activation](
                                      Model& trial) { reshape(trial, id, activation, pruner.tuner.survey(trial)); },
                         .tier = depths[id]});
    }
    return changes;
  };
  pruner.run(pass, propose);
  return propose(pruner.tuner.survey(pruner.model)).size();
}

}  // namespace limpid
