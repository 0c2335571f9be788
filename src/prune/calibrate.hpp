#pragma once

#include <span>

#include "choose.hpp"

namespace limpid {

/// Softens or sharpens the model's odds by what the folds' models of its size needed on their held-out rows,
/// undoes any balancing in them, and rounds them. No answer changes.
void calibrate(Model& model, const Problem& problem, std::span<const HeldOut> folds);

/// Fits the odds of each class target afresh to the points that it gives these rows (Platt, 1999), and rounds them.
void refit_odds(Model& model, const Problem& problem, std::span<const Row> rows);

}  // namespace limpid
