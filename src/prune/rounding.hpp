#pragma once

#include <vector>

#include "workshop.hpp"

namespace limpid {

/// A plan whose weights are short decimals in the user's units.
struct Rounded {
  Plan plan;

  /// By node, then by place.
  std::vector<std::vector<double>> weights;

  /// By node: its value in the user's units is this times its value in the plan.
  std::vector<double> scales;

  /// Takes the weights of nodes that are not listed yet as they are.
  void list_new_weights();
};

/// The fewest digits, and for conditions the smallest whole numbers, that lose next to nothing.
/// As each weight is rounded, the rest make up for it.
[[nodiscard]] Rounded round_weights(Workshop& shop, const Plan& plan);

}  // namespace limpid
