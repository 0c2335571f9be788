#pragma once

#include "workshop.hpp"

namespace limpid {

/// Compacts the plan, and rewrites what a simpler structure can do as well: a syndrome of one condition, a hinge
/// on one column, the same term twice. Returns whether it rewrote anything; then the weights need refitting.
bool simplify(Workshop& shop, Plan& plan);

}  // namespace limpid
