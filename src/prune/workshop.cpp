#include "workshop.hpp"

#include <algorithm>

#include "simplify.hpp"

namespace limpid {
namespace {

constexpr std::size_t most_cached_cells = std::size_t{1} << 23U;

/// The engine has just run the plan.
bool is_exact_logic(const Plan& plan, const Engine& engine) {
  for (std::size_t head = 0, output = 0; head < engine.goal().heads.size(); ++head) {
    if (engine.goal().heads[head].predicts_number()) return false;
    for (const Floats& truth : engine.goal().heads[head].truth) {
      if (!std::ranges::all_of(plan.nodes[output].terms,
                               [&](const Term& term) { return term.cut || is_condition(plan, term); }))
        return false;
      const float* chances = engine.expected(output++);
      for (std::size_t row = 0; row < engine.goal().rows; ++row) {
        if (truth[row] != (chances[row] > 0.5F ? 1 : 0)) return false;
      }
    }
  }
  return true;
}

std::vector<Slot> movable_slots(const Engine& engine) {
  std::vector<Slot> slots;
  for (const std::size_t position : engine.movable()) slots.push_back(engine.slot(position));
  return slots;
}

}  // namespace

void Neighbourhood::apply(Plan& plan) const {
  for (std::size_t i = 0; i < slots.size(); ++i) plan.weight(slots[i]) = quadratic.weight(i);
}

Workshop::Workshop(const Sample& rows, Settings chosen, const Goal* other_goal)
    : sample{rows},
      goal{other_goal != nullptr ? *other_goal : rows.goal},
      settings{std::move(chosen)},
      penalty{.l2 = std::sqrt(settings.noise), .l2_reach = 1.2},
      engine{goal, Engine::Units::nats} {}

std::shared_ptr<const Leaf> Workshop::leaf(const Feature& feature) {
  if (const auto known = leaves_.find(feature); known != leaves_.end()) return known->second;
  if (leaves_.size() * sample.rows.size() > most_cached_cells) {
    std::erase_if(leaves_, [](const auto& entry) { return entry.second.use_count() == 1; });
  }
  return leaves_[feature] = make_leaf(feature, sample);
}

Draft Workshop::constant() {
  if (constant_.plan.outputs == 0)
    constant_ = keep(refit({.nodes = std::vector<Node>(goal.outputs()), .outputs = goal.outputs()}, 20));
  return constant_;
}

Draft Workshop::refit(Plan plan, std::size_t iterations) {
  engine.load(plan);
  const double tolerance = price(10) / 20;
  const double loss = optimise(engine, {.method = Method::levenberg_marquardt,
                                        .penalty = penalty,
                                        .epochs = iterations,
                                        .tolerance = tolerance,
                                        .damping = 0})
                          .loss;
  engine.store(plan);
  Extent extent = this->extent(plan);
  // Conditions that are right on every row need no weights, and leave no doubt that a slope could grade.
  if (loss < constant_.loss / 2 && is_exact_logic(plan, engine)) extent.charge -= penalty_of(engine, penalty);
  return {std::move(plan), std::isfinite(loss) ? loss : std::numeric_limits<double>::infinity(), extent.charge,
          extent.terms, extent.excess == 0};
}

Extent Workshop::extent(const Plan& plan) const {
  Extent extent = extent_of(plan, price(10));
  // Formulas are for those who can read them.
  if (settings.form == Form::formula) extent.excess = 0;
  extent.charge = settings.noise * (extent.charge + 4 * price(10) * extent.excess);
  return extent;
}

double Workshop::charge(const Plan& plan, Slot leaf) const {
  return settings.noise *
         (leaf_of(plan.term(leaf)).charge + company_charge(plan.term(leaf), plan.nodes[leaf.node].terms, price(10)));
}

double Workshop::run(const Plan& plan) {
  engine.load(plan);
  return engine.forward() + penalty_of(engine, penalty);
}

Neighbourhood Workshop::neighbourhood(const Plan& plan) {
  run(plan);
  return {movable_slots(engine), Quadratic{expand(engine, penalty)}};
}

Neighbourhood Workshop::settled_neighbourhood(const Plan& plan) {
  run(plan);
  Expansion expansion = expand(engine, penalty);
  std::ranges::fill(expansion.gradient, 0);
  for (std::size_t i = 0; i < expansion.curvature.size(); i += expansion.weights.size() + 1)
    expansion.curvature[i] *= 1 + 0.002;
  return {movable_slots(engine), Quadratic{expansion}};
}

double Workshop::price(std::size_t terms) const {
  return settings.noise * (0.4 + settings.thrift * sample.rows.size() / (terms + 2.0));
}

Draft Workshop::keep(Draft draft) {
  // Bounded, since refitting can undo what simplifying did.
  for (int round = 0; round < 8 && simplify(*this, draft.plan); ++round) draft = refit(std::move(draft.plan));
  path.offer(draft);
  return draft;
}

}  // namespace limpid
