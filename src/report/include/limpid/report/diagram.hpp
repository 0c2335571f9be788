#pragma once

#include <map>
#include <string>
#include <vector>

#include "limpid/core/model.hpp"
#include "limpid/report/point.hpp"

namespace limpid {

/// What a picture of a network shows. A test of a column is one box, without the column's own.
struct Diagram {
  enum class Role { column, inner, answer };

  struct Node {
    UnitId id{};
    Role role = Role::inner;
    /// In short lines.
    std::string label;
  };

  struct Edge {
    /// Indices into `nodes`.
    std::size_t from = 0;
    std::size_t to = 0;
    double weight = 1;
    /// The weight, or the place of a rule in its list. Empty where conditions are only counted.
    std::string label;
  };

  std::vector<Node> nodes;
  /// Each comes after those into its source.
  std::vector<Edge> edges;

  /// Whether it has too many links to be laid out with care, or to be drawn whole.
  [[nodiscard]] bool is_dense() const { return edges.size() > 400; }
};

[[nodiscard]] Diagram diagram_of(const Model& model);

/// The centres of boxes.
using Places = std::map<UnitId, Point>;

/// From the columns at the left to the answers at the right, given each node's width and height.
/// Graphviz does it unless the diagram is dense; then the nodes stand in plain columns.
[[nodiscard]] Places lay_out(const Diagram& diagram, std::span<const Point> sizes);

}  // namespace limpid
