#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "limpid/core/model.hpp"
#include "limpid/data/error.hpp"
#include "limpid/data/table.hpp"

namespace limpid {

/// One target's answers, in the order of the rows asked for.
struct Answers {
  std::vector<double> numbers;

  /// Indices into the target's classes.
  std::vector<std::uint32_t> classes;

  /// Row by row, a chance for each class; empty unless asked for and stated by the model.
  std::vector<double> chances;

  /// Row by row, the points of each output; empty unless asked for.
  std::vector<double> points;

  /// Empty unless the target has a least lead. An undecided row has the class that it leans to.
  std::vector<bool> undecided;
};

enum class Chances { without, with, with_points };

/// The answers for each target. Columns are matched by name.
[[nodiscard]] std::vector<Answers> predict(const Model& model, const Table& table, std::span<const Row> rows,
                                           Chances chances = Chances::without);

/// The answers for every row as a column `prediction`, with `chance of CLASS` columns if asked for. With several
/// targets, the other names end in `for TARGET`. Throws Error if chances are asked
/// of rules that state none.
[[nodiscard]] Table prediction_table(const Model& model, const Table& table, Chances chances);

/// The chance of each class, given the points of the target's outputs. The target must have chances.
void chances_of(const Target& target, std::span<const double> points, std::span<double> chances);

/// By how many points a class is ahead of the cut-off or of the best other class; negative if it is behind.
[[nodiscard]] double lead_of(const Target& target, std::span<const double> points, std::size_t answer);

/// Counts the cells that the rules were not fitted for: new categories, and gaps in columns that had none.
[[nodiscard]] Notes unfamiliar_cells(const Model& model, const Table& table);

}  // namespace limpid
