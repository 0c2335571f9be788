#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "limpid/core/model.hpp"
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

  double rmse = 0;
  double mean_absolute_error = 0;

  /// The mean of |error| / |truth|; none if some truth is 0.
  std::optional<double> relative_error;

  [[nodiscard]] std::size_t rows_of_class(std::size_t truth) const;

  /// NaN for a class with no rows.
  [[nodiscard]] double recall(std::size_t truth) const;
  [[nodiscard]] std::size_t commonest_class() const;
};

/// Metrics for each target. Throws Error if the table lacks a target or an input.
[[nodiscard]] std::vector<Metrics> measure(const Model& model, const Table& table, std::span<const Row> rows);

/// For each label of the column, its index in `classes`, to which labels that are not there are added.
[[nodiscard]] std::vector<std::uint32_t> match_classes(const Column& column, std::vector<std::string>& classes);

}  // namespace limpid
