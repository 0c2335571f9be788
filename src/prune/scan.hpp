#pragma once

#include <optional>
#include <span>
#include <vector>

#include "workshop.hpp"

namespace limpid {

/// A place where a term could be added, described by how each row's loss would respond to it.
struct Site {
  /// First and second derivative, for each row.
  Floats first;
  Floats second;

  bool takes_conditions = true;
  bool takes_amounts = true;
};

/// The most promising term of one kind on one axis, at one site. A condition holds on the rows that want to rise.
struct Finding {
  std::size_t site = 0;
  std::size_t axis = 0;
  Feature::Shape shape = Feature::Shape::slope;

  /// The knot after this bin; for doublings, none means from the least value.
  std::optional<std::size_t> knot;
  std::vector<bool> member_bins;
  bool if_missing = false;

  /// In nats, less the charge, as if no other weight but the bias could adapt.
  float gain = 0;
};

/// Something to look for terms on: a column, or a sum in the draft.
struct Axis {
  /// Null if the axis is to be passed over.
  const Bins* bins = nullptr;

  /// Null for a sum.
  const SampleColumn* column = nullptr;
};

/// Histograms of every site along every axis, and from them each pair's best condition, slope and bent slope.
[[nodiscard]] std::vector<Finding> scan(std::span<const Site> sites, std::span<const Axis> axes, std::size_t rows);

/// For each column, its most promising finding on its own; best first.
[[nodiscard]] std::vector<Finding> screen_columns(Workshop& shop);

/// For a finding on a column.
[[nodiscard]] Feature to_feature(const Finding& finding, const Sample& sample, std::size_t column);

}  // namespace limpid
