#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <vector>

#include "limpid/core/activation.hpp"
#include "limpid/core/training/floats.hpp"
#include "limpid/data/random.hpp"

namespace limpid {

/// A function of one column, worked out for the training rows and scaled to about unit size.
struct Signal {
  Floats values;
};

/// A weighted link from a signal or, if that is null, from another node.
struct Term {
  std::shared_ptr<const Signal> signal;
  std::size_t node = 0;
  float weight = 0;
  bool fixed = false;

  /// A cut term is absent, but keeps its place until the plan is compacted.
  bool cut = false;
};

struct Node {
  Activation activation = Activation::linear;
  float shape = 1;
  float bias = 0;
  bool fixed_bias = false;
  std::vector<Term> terms;

  /// If so, it multiplies the sources of its two terms, and its weights are fixed and ignored.
  bool is_product = false;
};

/// One weight of a plan.
struct Slot {
  std::size_t node = 0;

  /// 0 is the bias, and term i is at i + 1.
  std::size_t place = 0;

  [[nodiscard]] bool is_bias() const { return place == 0; }
  [[nodiscard]] std::size_t term() const { return place - 1; }
  auto operator<=>(const Slot&) const = default;
};

/// A network compiled for training on given rows, in single precision. Copies share their signals, so they are cheap.
struct Plan {
  /// The outputs come first. The others stand in any order, and those that feed no output are ignored.
  std::vector<Node> nodes;
  std::size_t outputs = 0;

  std::size_t add(Node node);

  /// Adds all the nodes of another plan, as nodes that nothing uses yet. Returns where they begin.
  std::size_t append(const Plan& other);

  [[nodiscard]] float& weight(Slot slot) { return slot.is_bias() ? nodes[slot.node].bias : term(slot).weight; }
  [[nodiscard]] float weight(Slot slot) const { return slot.is_bias() ? nodes[slot.node].bias : term(slot).weight; }
  [[nodiscard]] Term& term(Slot slot) { return nodes[slot.node].terms[slot.term()]; }
  [[nodiscard]] const Term& term(Slot slot) const { return nodes[slot.node].terms[slot.term()]; }

  /// The nodes that feed an output, each after its sources; the outputs are last.
  [[nodiscard]] std::vector<std::size_t> order() const;

  /// Removes cut terms and the nodes that feed no output, and renumbers the rest.
  void compact();
};

struct Layers {
  std::vector<std::size_t> hidden;
  Activation activation = Activation::tanh;

  /// Whether the signals also feed the outputs directly.
  bool skip_links = false;
};

/// Fully connected layers with small random weights.
[[nodiscard]] Plan layered_plan(std::span<const std::shared_ptr<const Signal>> signals, const Layers& layers,
                                std::size_t outputs, Random& random);

}  // namespace limpid
