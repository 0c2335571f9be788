#pragma once

#include "limpid/report/diagram.hpp"

namespace limpid::workbench {

/// Where a model's units stand on the canvas. Undo leaves it alone, and the places of cut units wait for them.
struct Arrangement {
  Places places;
  /// Whether the user has moved a unit.
  bool is_by_hand = false;
};

/// Gives every node a place. Units stay where they are while nothing overlaps and links run to the right, and always
/// once the user has moved one. Returns whether it has laid them all out anew.
bool arrange(Arrangement& arrangement, const Diagram& diagram, std::span<const Point> sizes);

}  // namespace limpid::workbench
