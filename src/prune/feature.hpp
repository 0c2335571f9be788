#pragma once

#include <compare>
#include <cstddef>
#include <memory>
#include <vector>

#include "limpid/core/training/plan.hpp"
#include "sample.hpp"

namespace limpid {

/// One term's view of one column, in the user's units. It means the same in every sample of a problem.
struct Feature {
  enum class Shape { slope, above, below, doublings, at_least, less_than, among, missing, present };

  std::size_t column = 0;
  Shape shape = Shape::slope;

  /// The centre of a slope, the knot of a hinge, or the threshold.
  double at = 0;

  /// For `among`, by category code.
  std::vector<bool> members;

  /// Whether a threshold or a set holds where the cell is missing.
  bool if_missing = false;

  [[nodiscard]] bool is_condition() const { return shape >= Shape::at_least; }
  [[nodiscard]] bool is_threshold() const { return shape == Shape::at_least || shape == Shape::less_than; }

  auto operator<=>(const Feature&) const = default;
};

/// The condition that holds on just the other rows of the sample.
[[nodiscard]] Feature negated(Feature condition, const Sample& sample);

/// The set of the categories that have these ranks.
[[nodiscard]] Feature category_set(const Sample& sample, std::size_t column, const std::vector<bool>& ranks,
                                   bool if_missing);

/// Whether two features are hard to take in side by side: sets that overlap in part, or a logarithm beside a slope.
[[nodiscard]] bool clash(const Feature& a, const Feature& b);

/// Whether one condition may imply the other. The two ends of a range do not.
[[nodiscard]] inline bool overlap(const Feature& a, const Feature& b) {
  return a.column == b.column && a.shape == b.shape;
}

/// What choosing this feature from the others of its column is worth in nats: the gain that luck alone would show.
[[nodiscard]] double charge_of(const Feature& feature, const Sample& sample);

/// A feature worked out for a sample. Every signal in a plan of this folder is one.
struct Leaf : Signal {
  Feature feature;

  /// The feature's value is this times the signal's.
  double scale = 1;
  double charge = 0;
};

[[nodiscard]] std::shared_ptr<const Leaf> make_leaf(const Feature& feature, const Sample& sample);

[[nodiscard]] inline const Leaf& leaf_of(const Term& term) { return static_cast<const Leaf&>(*term.signal); }

}  // namespace limpid
