#pragma once

#include <optional>
#include <string>
#include <vector>

#include "limpid/prune/fit.hpp"

namespace limpid {

/// How far the score, accuracy or R², falls without what one input knows.
struct Significance {
  std::string column;

  /// With its cells shuffled among the rows, as the mean of several shuffles.
  double shuffled = 0;

  /// With the input cut out and the other weights retrained, against the whole model retrained alike.
  double dropped = 0;

  /// The mean size of the change that a shuffle makes in the number, or in the chances.
  double swing = 0;
};

struct StudyResult {
  /// Most significant first. For the first target.
  std::vector<Significance> inputs;
  double score = 0;
  std::size_t rows = 0;

  /// Whether the scores are from rows that the model has not seen.
  bool unseen = false;
  Notes notes;
};

/// Each target's score on the unseen rows, beside that of a constant answer from the training rows. Both lists ascend.
/// Empty if no unseen row has a value for a target.
[[nodiscard]] std::vector<Estimate> estimate(const Model& model, const Table& table, const Rows& training,
                                             const Rows& unseen);

/// Of the options, only the seed and those about rows apply, which are by default the model's own.
/// Throws Error on bad input.
[[nodiscard]] StudyResult study(const Model& model, const Table& table, FitOptions options, const Work& work = {});

/// A row for each combination of values of one or two inputs: those columns, and then each number, or the chance of
/// each class, as the mean over `rows` with their other cells as they are. Where the rules state no chances, the
/// share of rows that get the class stands in.
[[nodiscard]] Table what_if(const Model& model, const Table& table, std::span<const Row> rows,
                            std::span<const std::string> columns);

}  // namespace limpid
