#include "draft.hpp"

#include <algorithm>

namespace limpid {

double company_charge(const Term& leaf, std::span<const Term> others, double price) {
  double charge = 0;
  const Feature& own = leaf_of(leaf).feature;
  for (const Term& other : others) {
    if (other.cut || !other.signal || &other == &leaf || leaf_of(other).feature.column != own.column) continue;
    if (leaf.fixed && overlap(own, leaf_of(other).feature)) charge += 20 * price;
    if (clash(own, leaf_of(other).feature)) charge += 3 * price;
  }
  return charge;
}

Extent extent_of(const Plan& plan, double price) {
  Extent extent;
  constexpr std::size_t longest_sum = 6;
  const std::size_t most_sums = std::max<std::size_t>(2, plan.outputs);
  std::size_t sums = 0;
  std::vector<bool> used(plan.nodes.size());
  const auto add_leaves = [&](const Node& node, double charge) {
    for (const Term& term : node.terms) {
      if (term.cut || !term.signal) continue;
      ++extent.terms;
      extent.charge += leaf_of(term).charge + charge + company_charge(term, {node.terms.data(), &term}, price);
    }
  };
  for (const Node& output : std::span{plan.nodes}.first(plan.outputs)) {
    add_leaves(output, 0);
    for (const Term& term : output.terms) {
      if (term.cut || term.signal) continue;
      const std::size_t sum = sum_behind(plan, term.node);
      const Activation activation = plan.nodes[term.node].activation;
      const bool count = is_count(plan, sum);
      // A gate has a threshold and a weight of its own that no term pays for.
      if (!used[term.node] && sum != term.node) {
        extent.charge += is_step(activation) ? 0.5 : 2 + price;
        // Several thresholds on one sum are hard to keep in mind.
        if (used[sum]) extent.charge += 2 + 2 * price;
      }
      if (used[sum]) {
        ++extent.terms;
      } else {
        const std::size_t before = extent.terms;
        add_leaves(plan.nodes[sum], count ? 0.7 : 0.5);
        if (!count)
          extent.excess += std::max(extent.terms - before, longest_sum) - longest_sum + (++sums > most_sums ? 3 : 0);
      }
      used[term.node] = used[sum] = true;
    }
  }
  return extent;
}

std::vector<Slot> output_conditions(const Plan& plan) {
  std::vector<Slot> slots;
  for (std::size_t output = 0; output < plan.outputs; ++output) {
    for (std::size_t place = 1; place <= plan.nodes[output].terms.size(); ++place) {
      if (is_condition(plan, plan.term({output, place}))) slots.push_back({output, place});
    }
  }
  return slots;
}

std::vector<std::size_t> gates_on(const Plan& plan, std::size_t sum) {
  std::vector<std::size_t> gates;
  for (std::size_t node = plan.outputs; node < plan.nodes.size(); ++node) {
    if (!is_sum(plan, node) && sum_behind(plan, node) == sum) gates.push_back(node);
  }
  return gates;
}

std::size_t add_sum(Plan& plan, std::vector<Term> terms) {
  return plan.add({.fixed_bias = true, .terms = std::move(terms)});
}

std::size_t add_count(Plan& plan, std::span<const std::shared_ptr<const Signal>> members) {
  std::vector<Term> terms;
  for (const auto& member : members) terms.push_back({.signal = member, .weight = 1, .fixed = true});
  return add_sum(plan, std::move(terms));
}

std::size_t add_gate(Plan& plan, std::size_t sum, Activation activation, float at, float direction) {
  return plan.add({.activation = activation,
                   .bias = -direction * at,
                   .fixed_bias = is_count(plan, sum),
                   .terms = {{.node = sum, .weight = direction, .fixed = true}}});
}

void cut_member(Plan& plan, Slot member, float shift) {
  plan.term(member).cut = true;
  for (const std::size_t gate : gates_on(plan, member.node))
    plan.nodes[gate].bias -= plan.nodes[gate].terms[0].weight * shift;
}

void Path::offer(const Draft& draft) {
  if (!draft.readable) return;
  if (by_terms_.size() <= draft.terms) by_terms_.resize(draft.terms + 1);
  if (draft.cost() < by_terms_[draft.terms].cost()) by_terms_[draft.terms] = draft;
}

void Path::merge(const Path& other) {
  for (const Draft& draft : other.by_terms_) offer(draft);
}

const Draft& Path::within(std::size_t terms, double price) const {
  const auto allowed = std::span{by_terms_}.first(std::min(terms + 1, by_terms_.size()));
  return *std::ranges::min_element(allowed, {}, [&](const Draft& draft) { return draft.cost() + price * draft.terms; });
}

}  // namespace limpid
