#pragma once

#include <span>

#include "choose.hpp"

namespace limpid {

/// Softens or sharpens the model's odds by what the folds' models of its size needed on their held-out rows,
/// undoes any balancing in them, and rounds them. No answer changes.
void calibrate(Model& model, const Problem& problem, std::span<const HeldOut> folds);

}  // namespace limpid
