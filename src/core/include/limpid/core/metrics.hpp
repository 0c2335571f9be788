#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "limpid/core/predict.hpp"

namespace limpid {

/// How one target's answers compare with the truth, over the rows that have it.
struct Metrics {
  std::size_t rows = 0;

  /// Accuracy, or R² about the mean of these rows; NaN where that is undefined.
  double score = 0;

  /// The model's classes, then any others that the rows have.
  std::vector<std::string> classes;

  /// Rows by true class, then by answer.
  std::vector<std::vector<std::size_t>> confusion;

  /// Rows left undecided, and how many of them lean to the right class. The figures above count them by that leaning.
  std::size_t undecided = 0;
  std::size_t undecided_right = 0;

  double rmse = 0;
  double mean_absolute_error = 0;

  /// The mean of |error| / |truth|; none if some truth is 0.
  std::optional<double> relative_error;

  [[nodiscard]] std::size_t rows_of_class(std::size_t truth) const;

  /// NaN for a class with no rows.
  [[nodiscard]] double recall(std::size_t truth) const;
  [[nodiscard]] std::size_t commonest_class() const;

  /// Accuracy on the rows that are not undecided.
  [[nodiscard]] double decided_score() const { return (score * rows - undecided_right) / (rows - undecided); }
};

/// Metrics for each target. Throws Error if the table lacks a target or an input.
[[nodiscard]] std::vector<Metrics> measure(const Model& model, const Table& table, std::span<const Row> rows);

/// The same for one target, given its `truth_column` and its answers for these rows.
[[nodiscard]] Metrics measure(const Target& target, const Column& truth, std::span<const Row> rows,
                              const Answers& answers);

/// The target's column. Its classes are numbered as the target's, and any others follow them.
/// Throws Error if it is absent, or holds categories where a number is predicted.
[[nodiscard]] Column truth_column(const Target& target, const Table& table);

/// The same with only the target's classes. Throws Error if one of the rows has another.
[[nodiscard]] Column known_truth(const Target& target, const Table& table, std::span<const Row> rows);

}  // namespace limpid
