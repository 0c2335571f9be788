#pragma once

#include <vector>

#include "limpid/core/training/goal.hpp"
#include "limpid/prune/fit.hpp"

namespace limpid {

struct TargetColumn {
  Task task = Task::classes;

  /// For classes, the labels are those that the rows have. Of two, the second is the one that points are counted for.
  Column column;

  /// Numbers only: the units in which errors are added up.
  Spread spread;

  /// With balancing, the factor on each class's rows.
  std::vector<double> class_weights;
};

/// What is to be learned from which rows. It points into the table, which must outlive it.
struct Problem {
  const Table* table = nullptr;
  Form form = Form::rules;
  std::vector<TargetColumn> targets;
  std::vector<const Column*> inputs;

  /// Those that pass the filters and have a target and a weight.
  Rows rows;

  /// By row of the table, with a mean of 1; without balancing.
  std::vector<double> weights;

  [[nodiscard]] double balanced_weight(const TargetColumn& target, Row row) const;
};

/// Checks the options against the table, and says in `notes` what was decided.
[[nodiscard]] Problem pose_problem(const Table& table, const FitOptions& options, Notes& notes);

/// Keeps about `most` rows, sparing rare classes and weighting the rest to make up for it.
[[nodiscard]] Problem thinned(Problem problem, std::size_t most, std::uint64_t seed);

}  // namespace limpid
