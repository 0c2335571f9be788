#include "orient.hpp"

#include <algorithm>

namespace limpid {
namespace {

/// How much a reader stumbles over "not", "or missing" and long lists.
double awkwardness(const Sample& sample, const Feature& feature) {
  double total = feature.shape == Feature::Shape::present ? 1 : feature.if_missing ? 0.6 : 0;
  if (feature.shape == Feature::Shape::among) {
    const std::vector<double>& codes = sample.columns[feature.column].values;
    const std::size_t members = std::ranges::count_if(codes, [&](double code) { return feature.members[code]; });
    total += 2 * members > codes.size() ? 1 : 0;
  }
  return total;
}

double awkwardness(const Sample& sample, const Plan& plan, Slot condition) {
  const Term& term = plan.term(condition);
  if (term.signal) return awkwardness(sample, leaf_of(term).feature);
  const Node& gate = plan.nodes[term.node];
  const std::vector<Term>& members = plan.nodes[sum_behind(plan, term.node)].terms;
  // Other things being equal, a pattern to look for is easier than a list of ways to lack it.
  double total = gate.bias == -1 ? 0.5 : 0;
  for (const Term& member : members) total += awkwardness(sample, leaf_of(member).feature);
  return total;
}

}  // namespace

void flip(Workshop& shop, Plan& plan, Slot condition) {
  Term& term = plan.term(condition);
  plan.nodes[condition.node].bias += term.weight;
  term.weight = -term.weight;
  if (term.signal) {
    term.signal = shop.leaf(negated(leaf_of(term).feature, shop.sample));
    return;
  }
  const Node gate = plan.nodes[term.node];
  const std::size_t count = sum_behind(plan, term.node);
  const float direction = gate.terms[0].weight;
  const float at = -gate.bias * direction;
  Plan without = plan;
  without.term(condition).cut = true;
  std::size_t opposite = 0;
  if (std::ranges::count(without.order(), count) > 0) {
    opposite = add_gate(plan, count, Activation::step, at - direction, -direction);
  } else {
    // Fewer than m of n hold just when more than n - m fail.
    std::vector<std::shared_ptr<const Signal>> members;
    for (const Term& member : plan.nodes[count].terms) {
      members.push_back(direction > 0 ? shop.leaf(negated(leaf_of(member).feature, shop.sample)) : member.signal);
    }
    opposite =
        add_gate(plan, add_count(plan, members), Activation::step, direction > 0 ? members.size() + 1 - at : at + 1);
  }
  plan.term(condition).node = opposite;
}

void orient(Workshop& shop, Plan& plan) {
  const Plan original = plan;
  shop.run(original);
  const std::size_t rows = shop.sample.rows.size();
  for (const Slot slot : output_conditions(plan)) {
    const float* values = shop.values(original.term(slot));
    const double share = std::count(values, values + rows, 1.0F) / static_cast<double>(rows);
    // An exception that earns points is easier to follow than its absence, even if the points are negative.
    const auto demerit = [&](const Plan& each, double holds) {
      return awkwardness(shop.sample, each, slot) + (each.weight(slot) < 0 ? 0.75 : 0) + (holds > 0.7 ? 1.1 : 0);
    };
    Plan flipped = plan;
    flip(shop, flipped, slot);
    if (demerit(flipped, 1 - share) < demerit(plan, share)) plan = std::move(flipped);
  }
  plan.compact();
}

}  // namespace limpid
