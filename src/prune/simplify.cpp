#include "simplify.hpp"

#include <algorithm>

namespace limpid {
namespace {

using Shape = Feature::Shape;

/// A hinge beside a slope on the same sum can face either way. This picks the way that leaves least to the slope.
bool face_hinges(Plan& plan, std::size_t output) {
  for (Term& slope : plan.nodes[output].terms) {
    for (Term& hinge :
         slope.signal || slope.cut || !is_sum(plan, slope.node) ? std::span<Term>{} : plan.nodes[output].terms) {
      if (hinge.signal || hinge.cut || plan.nodes[hinge.node].activation != Activation::hinge ||
          sum_behind(plan, hinge.node) != slope.node)
        continue;
      const float direction = plan.nodes[hinge.node].terms[0].weight;
      const float bias = plan.nodes[hinge.node].bias;
      if (std::abs(slope.weight + direction * hinge.weight) > std::abs(slope.weight) / 2 || slope.weight == 0) continue;
      slope.weight += direction * hinge.weight;
      plan.nodes[output].bias += bias * hinge.weight;
      const std::size_t place = &hinge - plan.nodes[output].terms.data();
      const std::size_t opposite = add_gate(plan, slope.node, Activation::hinge, -bias * direction, -direction);
      plan.nodes[output].terms[place].node = opposite;
      return true;
    }
  }
  return false;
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

/// Replaces an output's link from a gate or sum by plain leaves, where they can do the same.
bool dissolve(Workshop& shop, Plan& plan, std::size_t output, std::size_t place) {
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
  const SampleColumn& column = shop.sample.columns[only.feature.column];
  const double slope = direction * parts[0].weight;
  const double turn = -gate.bias / slope * only.scale;
  Feature hinge = only.feature;
  if (hinge.shape == Shape::slope || hinge.shape == Shape::doublings) {
    const double at = hinge.shape == Shape::slope ? hinge.at + turn : hinge.at * std::exp2(turn);
    if (column.knots.empty() || !std::isfinite(at)) return replace(0, {}, 0);
    hinge.at = std::ranges::min(column.knots, {}, [&](double knot) { return std::abs(knot - at); });
    hinge.shape = slope > 0 ? Shape::above : Shape::below;
  }
  return replace(0, {{.signal = shop.leaf(hinge)}}, 0);
}

}  // namespace

bool simplify(Workshop& shop, Plan& plan) {
  plan.compact();
  bool changed = false;
  for (std::size_t output = 0; output < plan.outputs; ++output) {
    for (std::size_t place = 0; place < plan.nodes[output].terms.size(); ++place) {
      if (!plan.nodes[output].terms[place].signal) changed |= dissolve(shop, plan, output, place);
    }
    changed |= face_hinges(plan, output);
  }
  for (Node& node : plan.nodes) changed |= merge_twins(node);
  if (changed) plan.compact();
  return changed;
}

}  // namespace limpid
