#pragma once

#include <memory>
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

  /// The classes, or 1 for a number.
  [[nodiscard]] std::size_t outputs() const { return std::max<std::size_t>(column.spec.labels.size(), 1); }

  /// A number in standard deviations from the mean.
  [[nodiscard]] double standardised(Row row) const {
    return (column.numbers[row] / 2 - spread.mean / 2) / spread.deviation * 2;
  }

  /// Of the chance of each class, or of a standardised number.
  [[nodiscard]] double squared_error(Row row, std::span<const float> expected) const;
};

/// In addable rules, the points that double the odds, or a number that grows.
[[nodiscard]] constexpr double addable_doubling(Response response) { return response == Response::growth ? 20 : 2; }

/// What is to be learned from which rows. It points into the table, which must outlive it.
struct Problem {
  const Table* table = nullptr;
  Form form = Form::rules;
  std::vector<TargetColumn> targets;
  std::vector<const Column*> inputs;

  /// Those that pass the filters and have a target and a weight.
  Rows rows;
  /// Such rows that are reserved, and so are not among `rows`.
  Rows test;
  Rows excluded;

  /// By row of the table, with a mean of 1; without balancing.
  std::vector<double> weights;

  /// Whether the points must be on one fixed scale, and no if-then list, so that those of several models can be added.
  bool is_addable = false;

  /// Whether a number may grow by factors.
  bool may_grow = true;

  /// Whether classes must have odds, which an if-then list has not.
  bool needs_odds = false;

  /// Addable rules whose points the ones to be learned add to.
  const Model* base = nullptr;

  RowRoles roles;

  /// With derived columns, `table` is this copy that has them.
  std::vector<Derived> derived;
  std::shared_ptr<const Table> extended;

  [[nodiscard]] double balanced_weight(const TargetColumn& target, Row row) const;

  /// By row of the table, with the first target's balancing.
  [[nodiscard]] std::vector<double> row_weights() const;

  /// The same problem on some of its rows, in ascending order, and with none reserved.
  [[nodiscard]] Problem of_rows(Rows part) const;

  /// Throws Error, naming what needs it, unless there is just one.
  void require_one_target(std::string_view what) const;
};

/// Checks the options against the table, and says in `notes` what was decided.
[[nodiscard]] Problem pose_problem(const Table& table, const FitOptions& options, Notes& notes);

/// Keeps about `most` rows, sparing rare classes and weighting the rest to make up for it.
[[nodiscard]] Problem thinned(Problem problem, std::size_t most, std::uint64_t seed);

}  // namespace limpid
