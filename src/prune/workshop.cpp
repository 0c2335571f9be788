#include "workshop.hpp"

#include <algorithm>

namespace limpid {
namespace {

using Shape = Feature::Shape;

constexpr std::size_t most_cached_cells = std::size_t{1} << 23U;

std::vector<Slot> movable_slots(const Engine& engine) {
  std::vector<Slot> slots;
  for (const std::size_t position : engine.movable()) slots.push_back(engine.slot(position));
  return slots;
}

/// Merges terms that read the same thing.
bool merge_twins(Node& node) {
  bool merged = false;
  for (auto term = node.terms.begin(); term != node.terms.end(); ++term) {
    const auto twin = std::find_if(node.terms.begin(), term, [&](const Term& other) {
      if (other.cut || other.fixed || static_cast<bool>(other.signal) != static_cast<bool>(term->signal)) return false;
      return other.signal ? leaf_of(other).feature == leaf_of(*term).feature : other.node == term->node;
    });
    if (term->cut || twin == term) continue;
    twin->weight += term->weight;
    merged = term->cut = true;
  }
  return merged;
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
  const Extent extent = this->extent(plan);
  return {std::move(plan), std::isfinite(loss) ? loss : std::numeric_limits<double>::infinity(), extent.charge,
          extent.terms};
}

Extent Workshop::extent(const Plan& plan) const {
  Extent extent = extent_of(plan, price(10));
  extent.charge *= settings.noise;
  return extent;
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

/// Replaces an output's link from a gate or sum by plain leaves, where they can do the same.
bool Workshop::dissolve(Plan& plan, std::size_t output, std::size_t place) {
  const Term link = plan.nodes[output].terms[place];
  const Node gate = plan.nodes[link.node];
  const std::size_t sum = sum_behind(plan, link.node);
  const std::vector<Term> parts = plan.nodes[sum].terms;
  const bool gated = sum != link.node;
  const float direction = gated ? gate.terms[0].weight : 1;
  const auto response = [&](float total) {
    Floats values(row_block, direction * total + gate.bias);
    kernels().activate(gate.activation, 1, values.data(), row_block);
    return values[0];
  };
  const auto replace = [&](float constant, const std::vector<Term>& leaves, float factor) {
    Node& node = plan.nodes[output];
    node.bias += link.weight * constant;
    node.terms[place].cut = true;
    for (const Term& part : leaves)
      node.terms.push_back({.signal = part.signal, .weight = link.weight * factor * part.weight});
    return true;
  };

  if (parts.empty() || (is_count(plan, sum) && response(0) == response(parts.size())))
    return replace(response(0), {}, 0);
  if (parts.size() > 1) {
    if (gated || is_count(plan, sum)) return false;
    Plan without = plan;
    without.nodes[output].terms[place].cut = true;
    const std::vector<std::size_t> order = without.order();
    return std::ranges::find(order, sum) == order.end() && replace(0, parts, 1);
  }
  const Leaf& only = leaf_of(parts[0]);
  if (!gated || only.feature.is_condition())
    return replace(response(0), parts, gated ? (response(parts[0].weight) - response(0)) / parts[0].weight : 1);
  if (gate.activation == Activation::tanh) return false;

  // A hinge on one amount is a hinge on its column, or close to one.
  const SampleColumn& column = sample.columns[only.feature.column];
  const double slope = direction * parts[0].weight;
  const double turn = -gate.bias / slope * only.scale;
  Feature hinge = only.feature;
  if (hinge.shape == Shape::slope || hinge.shape == Shape::doublings) {
    const double at = hinge.shape == Shape::slope ? hinge.at + turn : hinge.at * std::exp2(turn);
    if (column.knots.empty() || !std::isfinite(at)) return replace(0, {}, 0);
    hinge.at = std::ranges::min(column.knots, {}, [&](double knot) { return std::abs(knot - at); });
    hinge.shape = slope > 0 ? Shape::above : Shape::below;
  }
  return replace(0, {{.signal = leaf(hinge)}}, 0);
}

bool Workshop::simplify(Plan& plan) {
  plan.compact();
  bool changed = false;
  for (std::size_t output = 0; output < plan.outputs; ++output) {
    for (std::size_t place = 0; place < plan.nodes[output].terms.size(); ++place) {
      if (!plan.nodes[output].terms[place].signal) changed |= dissolve(plan, output, place);
    }
  }
  for (Node& node : plan.nodes) changed |= merge_twins(node);
  if (changed) plan.compact();
  return changed;
}

Draft Workshop::keep(Draft draft) {
  while (simplify(draft.plan)) draft = refit(std::move(draft.plan));
  path.offer(draft);
  return draft;
}

}  // namespace limpid
