#include "limpid/core/training/plan.hpp"

#include <cmath>

namespace limpid {
namespace {

void visit_sources(const Plan& plan, std::size_t node, std::vector<bool>& visited, std::vector<std::size_t>& order) {
  for (const Term& term : plan.nodes[node].terms) {
    if (term.signal || term.cut || visited[term.node]) continue;
    visited[term.node] = true;
    visit_sources(plan, term.node, visited, order);
    order.push_back(term.node);
  }
}

}  // namespace

std::size_t Plan::add(Node node) {
  nodes.push_back(std::move(node));
  return nodes.size() - 1;
}

std::size_t Plan::append(const Plan& other) {
  const std::size_t first = nodes.size();
  for (const Node& node : other.nodes) {
    for (Term& term : nodes.emplace_back(node).terms) term.node += term.signal ? 0 : first;
  }
  return first;
}

std::vector<std::size_t> Plan::order() const {
  std::vector<std::size_t> order;
  order.reserve(nodes.size());
  std::vector<bool> visited(nodes.size());
  for (std::size_t output = 0; output < outputs; ++output) visit_sources(*this, output, visited, order);
  for (std::size_t output = 0; output < outputs; ++output) order.push_back(output);
  return order;
}

void Plan::compact() {
  const std::vector<std::size_t> kept = order();
  std::vector<std::size_t> renumbered(nodes.size());
  std::vector<Node> moved(kept.size());
  std::size_t next = outputs;
  for (const std::size_t node : kept) {
    renumbered[node] = node < outputs ? node : next++;
    std::erase_if(nodes[node].terms, [](const Term& term) { return term.cut; });
    for (Term& term : nodes[node].terms) term.node = term.signal ? 0 : renumbered[term.node];
    moved[renumbered[node]] = std::move(nodes[node]);
  }
  nodes = std::move(moved);
}

Plan layered_plan(std::span<const std::shared_ptr<const Signal>> signals, const Layers& layers, std::size_t outputs,
                  Random& random) {
  std::vector<Term> inputs;
  for (const auto& signal : signals) inputs.push_back({.signal = signal});
  const auto with_random_weights = [&](std::vector<Term> terms) {
    const double reach = std::sqrt(1.5 / static_cast<double>(terms.size() + 1));
    for (Term& term : terms) term.weight = random.uniform(-reach, reach);
    return terms;
  };

  Plan plan{.nodes = std::vector<Node>(outputs), .outputs = outputs};
  std::vector<Term> sources = inputs;
  for (const std::size_t size : layers.hidden) {
    std::vector<Term> layer;
    for (std::size_t unit = 0; unit < size; ++unit) {
      const float bias = random.uniform(-0.3, 0.3);
      layer.push_back(
          {.node = plan.add({.activation = layers.activation, .bias = bias, .terms = with_random_weights(sources)})});
    }
    sources = std::move(layer);
  }
  for (std::size_t output = 0; output < outputs; ++output) {
    std::vector<Term>& terms = plan.nodes[output].terms = with_random_weights(sources);
    if (layers.skip_links && !layers.hidden.empty()) terms.insert(terms.end(), inputs.begin(), inputs.end());
  }
  return plan;
}

}  // namespace limpid
