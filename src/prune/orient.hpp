#pragma once

#include "workshop.hpp"

namespace limpid {

/// Replaces an output's condition by its opposite, and adjusts weight and bias so that the output stays the same.
void flip(Workshop& shop, Plan& plan, Slot condition);

/// Turns each condition the way that reads best, and else the way that gives it positive points.
void orient(Workshop& shop, Plan& plan);

}  // namespace limpid
