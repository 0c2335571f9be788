#pragma once

#include "limpid/core/model.hpp"
#include "problem.hpp"

namespace limpid {

/// Fills in what a fitted model keeps about its table: the schema, its derived columns, how many rows each condition
/// covers and, unless it has a record already, the rows seen.
void record_training(Model& model, const Problem& problem, Measurements measured);

/// Says which classes the rules never answer, and where a cut-off favours a rare class.
void note_rare_classes(const Model& model, const Problem& problem, bool was_decided, Notes& notes);

}  // namespace limpid
