// The passes that change which links there are, or only retrain them.
#include <algorithm>
#include <numeric>

#include "limpid/core/evaluator.hpp"
#include "limpid/core/graph.hpp"
#include "limpid/core/surgery.hpp"
#include "recipe/passes.hpp"

namespace limpid {
namespace {

constexpr double least_correlation_to_merge = 0.9;

/// For each unit, the links out of it, as moves to zero.
std::map<UnitId, std::vector<Move>> links_out(const Model& model) {
  std::map<UnitId, std::vector<Move>> moves;
  for (const UnitId id : computing_units(model)) {
    const std::vector<Link>& links = model.network[id].links;
    for (std::size_t i = 0; i < links.size(); ++i) moves[links[i].source].push_back({id, i + 1});
  }
  return moves;
}

std::vector<Change> input_cuts(const Model& model, const Survey& survey) {
  std::map<std::string, Change> by_column;
  const Network& network = model.network;
  for (const auto& [source, moves] : links_out(model)) {
    if (!network[source].is_leaf()) continue;
    const std::string& column = column_of(network, network[source]);
    const auto remove = [&survey, column](Model& trial) { survey.remove_column(trial, column); };
    std::ranges::copy(
        moves, std::back_inserter(by_column.try_emplace(column, Change{{source, source}, remove}).first->second.moves));
  }
  std::vector<Change> changes;
  for (auto& [column, change] : by_column) changes.push_back(std::move(change));
  return changes;
}

std::vector<Change> unit_cuts(const Model& model, const Survey& survey) {
  std::vector<Change> changes;
  for (const auto& [id, moves] : links_out(model)) {
    if (!model.network[id].is_leaf())
      changes.push_back({{id, id}, [&survey, id](Model& trial) { survey.remove_unit(trial, id); }, moves});
  }
  return changes;
}

std::vector<Change> link_cuts(const Model& model, const Survey& survey, std::size_t fan_in) {
  std::vector<Change> changes;
  for (const UnitId id : computing_units(model)) {
    const Unit& unit = model.network[id];
    for (std::size_t i = 0; i < unit.links.size() && unit.links.size() > fan_in; ++i) {
      if (!is_free(model.network, unit, unit.links[i]) || unit.links[i].is_protected) continue;
      const UnitId source = unit.links[i].source;
      changes.push_back({{id, source},
                         [&survey, id, source](Model& trial) { survey.cut(trial.network[id], source); },
                         {{id, i + 1}}});
    }
  }
  return changes;
}

std::vector<Change> bias_cuts(const Model& model) {
  std::vector<Change> changes;
  for (const UnitId id : computing_units(model)) {
    if (model.network[id].has_fixed_bias()) continue;
    const auto remove = [id](Model& trial) {
      std::tie(trial.network[id].bias, trial.network[id].frozen_bias) = std::pair{0, true};
    };
    changes.push_back({{id, id}, remove, {{id, 0}}});
  }
  return changes;
}

/// Whether the unit's users can take another value in its place by changing their weights.
bool is_replaceable(const Model& model, std::span<const Move> uses) {
  return std::ranges::all_of(uses, [&](const Move& use) {
    const Unit& user = model.network[use.unit];
    return is_free(model.network, user, user.links[use.place - 1]) && user.links[use.place - 1].allowed.empty() &&
           !user.frozen_bias;
  });
}

struct Sprout {
  UnitId unit{};
  UnitId source{};
  double gain = 0;
};

/// The links that are absent, by what each would gain if no other weight adapted; best first.
std::vector<Sprout> find_sprouts(Pruner& pruner, std::size_t most_fan_in) {
  const Model& model = pruner.model;
  const Network& network = model.network;
  const std::vector<UnitId> outputs = model.outputs();
  std::vector<UnitId> sources = hidden_units(model);
  std::erase_if(sources, [&](UnitId id) { return network[id].is_product() || network[id].level > 0; });
  for (const Unit& unit : network.units()) {
    if (unit.is_leaf() && !unit.reads_number() && pruner.constraints.may_grow_from(network, unit))
      sources.push_back(unit.id);
  }
  const std::vector<std::vector<double>> values =
      unit_values(network, sources, *pruner.problem.table, pruner.tuner.rows);
  pruner.tuner.load(model);
  std::vector<Floats> first;
  std::vector<Floats> second;
  pruner.tuner.engine.row_derivatives(first, second);

  std::vector<Sprout> sprouts;
  for (std::size_t s = 0; s < sources.size(); ++s) {
    const Spread spread = spread_of(values[s]);
    for (const UnitId id : network[sources[s]].is_leaf() ? computing_units(model) : outputs) {
      const Unit& unit = network[id];
      const std::size_t node = pruner.tuner.compiler.node_of(id);
      const bool is_open = std::ranges::all_of(unit.links, [&](const Link& link) {
        return link.source != sources[s] && link.allowed.empty() &&
               (is_free(network, unit, link) || std::ranges::count(outputs, id) > 0);
      });
      if (!is_open || first[node].empty() || unit.links.size() >= most_fan_in || spread.deviation == 0) continue;
      double slope = 0;
      double curvature = 1;
      for (std::size_t row = 0; row < values[s].size(); ++row) {
        const double value = (values[s][row] - spread.mean) / spread.deviation;
        slope += first[node][row] * value;
        curvature += second[node][row] * value * value;
      }
      sprouts.push_back({id, sources[s], slope * slope / curvature});
    }
  }
  std::ranges::stable_sort(sprouts, std::greater{}, &Sprout::gain);
  return sprouts;
}

}  // namespace

void retrain_model(Pruner& pruner) {
  Model trial = pruner.model;
  pruner.recover(trial);
  if (!pruner.constraints.lost(trial).empty() || (pruner.holds(pruner.model) && !pruner.holds(trial))) return;
  pruner.model = std::move(trial);
  pruner.reference =
      std::ranges::min(pruner.reference, judge(pruner.problem, pruner.model, pruner.sets.test), {}, &Verdict::loss);
}

void remove_parts(Pruner& pruner, const Pass& pass) {
  pruner.run(pass, [&](const Survey& survey) {
    if (pass.kind == Pass::Kind::inputs) return input_cuts(pruner.model, survey);
    if (pass.kind == Pass::Kind::units) return unit_cuts(pruner.model, survey);
    return pass.kind == Pass::Kind::links ? link_cuts(pruner.model, survey, 0) : bias_cuts(pruner.model);
  });
}

std::size_t limit_fan_in(Pruner& pruner, const Pass& pass) {
  // The widest unit loses a link first, so that all shrink evenly.
  const auto widest_first = [&](std::vector<Change>& changes) {
    std::map<UnitId, double> cuts;
    for (Change& change : changes)
      change.tier = cuts[change.key.first]++ - pruner.model.network[change.key.first].links.size();
    const auto tier_or_last = [&](const Change& change) {
      return std::min(change.tier, -static_cast<double>(pass.count));
    };
    std::ranges::stable_sort(changes, {}, tier_or_last);
  };
  pruner.run(pass, [&](const Survey& survey) { return link_cuts(pruner.model, survey, pass.count); }, widest_first);
  std::size_t surplus = 0;
  for (const UnitId id : computing_units(pruner.model)) {
    if (!pruner.model.network[id].is_product())
      surplus += std::max(pruner.model.network[id].links.size(), pass.count) - pass.count;
  }
  return surplus;
}

void merge_units(Pruner& pruner, const Pass& pass) {
  pruner.run(pass, [&](const Survey& survey) {
    const Model& model = pruner.model;
    const std::vector<UnitId> units = hidden_units(model);
    const std::map<UnitId, std::vector<Move>> uses = links_out(model);
    std::vector<Change> changes;
    for (const UnitId kept : units) {
      if (model.network[kept].is_product() || model.network[kept].level > 0) continue;
      const std::vector<UnitId> feeding = feeding_order(model.network, {&kept, 1});
      for (const UnitId old : units) {
        if (std::ranges::count(feeding, old) > 0 || !is_replaceable(model, uses.at(old))) continue;
        const Line line = fit_line(survey.values(kept), survey.values(old));
        if (std::abs(line.correlation) < least_correlation_to_merge) continue;
        changes.push_back(
            {{old, kept}, [=](Model& trial) { replace_source(trial.network, old, kept, line.slope, line.intercept); }});
      }
    }
    return changes;
  });
}

void regrow_links(Pruner& pruner, const Pass& pass, std::size_t most_fan_in) {
  constexpr std::size_t most_tried = 4;
  for (std::size_t grown = 0; grown < pass.count && !pruner.stopped(); ++grown) {
    const std::vector<Sprout> sprouts = find_sprouts(pruner, most_fan_in);
    // Against the same retraining without the link, which would gain something too.
    Model retrained = pruner.model;
    const double before = std::min(pruner.loss(pruner.model),
                                   pruner.mend(retrained) ? pruner.loss(retrained) : pruner.loss(pruner.model));
    const auto takes = [&](const Sprout& sprout) {
      Model trial = pruner.model;
      std::vector<Link>& links = trial.network[sprout.unit].links;
      links.insert(std::ranges::find_if(links, [&](const Link& link) { return trial.network[link.source].level > 0; }),
                   {sprout.source, 0});
      if (!pruner.mend(trial) || !pruner.constraints.lost(trial).empty() || !(pruner.loss(trial) < 0.995 * before))
        return false;
      pruner.model = std::move(trial);
      return true;
    };
    if (std::ranges::none_of(std::span{sprouts}.first(std::min(sprouts.size(), most_tried)), takes)) return;
  }
}

}  // namespace limpid
