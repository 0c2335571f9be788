#pragma once

#include <string>
#include <vector>

#include "limpid/core/metrics.hpp"
#include "limpid/core/model.hpp"

namespace limpid {

/// Rows of cells in aligned columns: the first `left_aligned` to the left, the rest to the right.
[[nodiscard]] std::string to_columns(const std::vector<std::vector<std::string>>& rows, std::size_t left_aligned = 1);

/// The headline: the score on unseen rows beside that of a constant answer.
[[nodiscard]] std::string to_text(const Estimate& estimate, Task task);

/// A confusion matrix with each class's recall, or R² and the errors.
[[nodiscard]] std::string to_text(const Metrics& metrics, Task task);

/// Each column's kind and categories, and why it is set aside.
[[nodiscard]] std::string to_text(const Schema& schema);

/// Score against size, with the model's own size marked. Throws Error if the model has no path.
[[nodiscard]] std::string path_text(const Model& model);

}  // namespace limpid
