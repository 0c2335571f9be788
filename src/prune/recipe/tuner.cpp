#include "recipe/tuner.hpp"

#include <algorithm>
#include <array>
#include <numbers>
#include <numeric>
#include <utility>

#include "limpid/core/training/train.hpp"

namespace limpid {
namespace {

constexpr std::size_t most_weights_for_curvature = 90;
constexpr std::size_t most_rows_surveyed = 2000;

std::vector<double> weights_of(const Problem& problem, const Rows& rows) {
  const std::vector<double> by_row = problem.row_weights();
  std::vector<double> weights;
  for (const Row row : rows) weights.push_back(by_row[row]);
  return weights;
}

bool has_snapped_link(const Unit& unit) {
  return std::ranges::any_of(unit.links, [](const Link& link) { return !link.allowed.empty(); });
}

}  // namespace

bool make_trainable(Model& model) {
  bool had_decision = false;
  for (Target& target : model.targets) {
    if (target.task == Task::numbers) continue;
    // The points of a list double from rule to rule. Whole points reach a whole cut-off from half a point below.
    const double doubling = if_then_list(model.network, target) ? 0.5 : std::numbers::ln2;
    const bool is_whole = target.cutoff == std::floor(target.cutoff) && target.cutoff != 0;
    Odds odds = target.odds.value_or(Odds{doubling, target.cutoff - (is_whole ? 0.5 : 0)});
    const bool is_rounded =
        target.cutoff == std::ceil(odds.even_at) || std::abs(target.cutoff - odds.even_at) < odds.doubling / 4;
    had_decision |=
        std::exchange(target.least_lead, 0) > 0 || (!model.roles.balance && (!is_rounded || !odds.factors.empty()));
    // Balanced rows are at even odds where the answer turns.
    if (model.roles.balance) odds.even_at = target.cutoff - (is_whole ? 0.5 : 0);
    for (std::size_t k = 0; k < odds.factors.size() && !model.roles.balance; ++k)
      model.network[target.outputs[k]].bias += odds.doubling * std::log2(odds.factors[k]);
    odds.factors.clear();
    if (target.has_cutoff()) target.cutoff = odds.even_at;
    target.certainties.clear();
    target.odds = odds;
  }
  model.measured.reset();
  return had_decision;
}

Tuner::Tuner(const Model& model, const Problem& problem, const Rows& training)
    : rows{training},
      compiler{model, *problem.table, rows, weights_of(problem, rows)},
      engine{compiler.goal, Engine::Units::nats},
      table_{problem.table} {
  for (const Head& head : compiler.goal.heads) own_weights_.push_back(head.weights);
}

double Tuner::load(const Model& model) {
  plan = compiler.compile(model, Allowed::is_held);
  engine.load(plan);
  const double loss = engine.forward();
  return std::isfinite(loss) ? loss : std::numeric_limits<double>::infinity();
}

void Tuner::retrain(Model& model, std::size_t effort) {
  for (const UnitId id : hidden_units(model)) {
    const Unit& unit = model.network[id];
    if (is_step(unit.activation) && !unit.has_fixed_bias()) place_step(model, id);
  }
  load(model);
  const bool is_small = engine.movable().size() <= most_weights_for_curvature;
  if (!engine.movable().empty()) {
    optimise(engine, {.method = is_small ? Method::levenberg_marquardt : Method::lbfgs,
                      .penalty = penalty,
                      .epochs = effort * (is_small ? 6 : 25),
                      .tolerance = 2e-3,
                      .damping = 0.003});
    compiler.write_back(engine, model.network);
  }
  tune_steepness(model);
}

void Tuner::place_step(Model& model, UnitId id) {
  load(model);
  const std::size_t node = compiler.node_of(id);
  std::vector<std::pair<float, std::size_t>> sums;
  for (std::size_t row = 0; row < rows.size(); ++row) sums.emplace_back(plan.nodes[node].bias, row);
  for (const Term& term : plan.nodes[node].terms) {
    for (auto& [sum, row] : sums) sum += term.weight * values(term)[row];
  }
  std::ranges::sort(sums);
  const float range = sums.back().first - sums.front().first;
  const float far = 2 * (std::abs(sums.back().first) + range) + 1;
  std::vector<ShiftEffect> effects;
  engine.probe(std::array{Shift{node, -far}, Shift{node, far}}, effects);

  // The change in the loss if the step holds from each row on.
  double change = kernels().sum(effects[1].change.data(), effects[1].change.size());
  const bool is_constant = engine.values(node)[sums.front().second] == engine.values(node)[sums.back().second];
  double least = is_constant ? std::numeric_limits<double>::infinity() : -1e-3;
  double shift = 0;
  for (std::size_t i = 0; i + 1 < sums.size(); ++i) {
    change += effects[0].change[sums[i].second] - effects[1].change[sums[i].second];
    if (change < least && sums[i + 1].first - sums[i].first > 1e-4F * range)
      std::tie(least, shift) = std::pair{change, -std::midpoint(sums[i].first, sums[i + 1].first)};
  }
  model.network[id].bias += shift * compiler.sum_scale(id);
}

void Tuner::tune_steepness(Model& model) {
  std::vector<double*> widths;
  for (const UnitId id : hidden_units(model)) {
    Unit& unit = model.network[id];
    if (has_width(unit.activation) && has_snapped_link(unit) && !std::ranges::any_of(unit.links, &Link::frozen))
      widths.push_back(&unit.shape);
  }
  for (Target& target : model.targets) {
    if (target.odds &&
        std::ranges::any_of(target.outputs, [&](UnitId id) { return has_snapped_link(model.network[id]); }))
      widths.push_back(&target.odds->doubling);
  }
  // Held weights are penalised too here, or a unit that is right on every row would steepen without end.
  const auto penalised_loss = [&] {
    double loss = load(model);
    for (const Node& node : plan.nodes) {
      for (const Term& term : node.terms) loss += penalty.l2 * term.weight * term.weight / 2;
    }
    return loss;
  };
  double loss = widths.empty() ? 0 : penalised_loss();
  for (double* width : widths) {
    for (const double factor : {0.5, 2.0}) {
      *width *= factor;
      if (const double trial = penalised_loss(); trial < loss - 0.1) {
        loss = trial;
        break;
      }
      *width /= factor;
    }
  }
}

void Tuner::shake(Model& model, double reach, Random& random) {
  load(model);
  limpid::shake(engine, reach, random);
  compiler.write_back(engine, model.network);
}

void Tuner::emphasise(std::span<const float> factors) {
  for (std::size_t t = 0; t < own_weights_.size(); ++t) {
    Head& head = compiler.goal.heads[t];
    head.weights = own_weights_[t];
    for (std::size_t i = 0; i < factors.size(); ++i) head.weights[i] *= factors[i];
    head.total_weight = kernels().sum(head.weights.data(), head.weights.size());
  }
}

Survey Tuner::survey(const Model& model) const { return {model, *table_, spaced(rows, most_rows_surveyed)}; }

}  // namespace limpid
