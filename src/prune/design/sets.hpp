#pragma once

#include "limpid/core/solved.hpp"
#include "limpid/prune/sets.hpp"
#include "problem.hpp"

namespace limpid {

inline constexpr std::string_view other_table_note =
    "The model has no record of these rows, so they count as unseen. If it was made from some of them, the scores "
    "flatter it.";

/// Throws Error if the shares leave fewer than two rows to train on.
[[nodiscard]] Sets divide(const Problem& problem, const FitOptions& options, const Shares& shares);

/// The sets that the model's record shows. Rows that it has not seen are for confirmation.
[[nodiscard]] Sets recorded_sets(const Problem& problem, const Model& model);

[[nodiscard]] SetScores score_sets(const Model& model, const Problem& problem, const Sets& sets,
                                   const Standard& standard);

/// Records the rows that the model has seen, and its scores on the confirmation rows.
void record_sets(Model& model, const Problem& problem, const Sets& sets);

/// What a given model is to learn from a table: its own targets, with their classes numbered as it has them.
/// Options about rows that are not given are filled in from its training.
[[nodiscard]] Problem pose_for(const Model& model, const Table& table, FitOptions& options, Notes& notes);

}  // namespace limpid
