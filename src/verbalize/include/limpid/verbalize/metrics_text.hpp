#pragma once

#include <string>
#include <vector>

#include "limpid/core/metrics.hpp"
#include "limpid/core/model.hpp"

namespace limpid {

using Cells = std::vector<std::vector<std::string>>;

/// Rows of cells in aligned columns: the first `left_aligned` to the left, the rest to the right.
[[nodiscard]] std::string to_columns(const Cells& rows, std::size_t left_aligned = 1);

/// With a row of names first. Numbers after the first `exact` columns are cut to this many digits.
[[nodiscard]] Cells to_cells(const Table& table, int digits = 15, std::size_t exact = 1);

/// Broken at spaces into lines that fit a page, each after the first starting with `indent`.
[[nodiscard]] std::string wrapped(std::string_view text, std::string_view indent = "");

/// Each line as a comment of rule text.
[[nodiscard]] std::string commented(std::string_view text);

/// An accuracy in percent, or R².
[[nodiscard]] std::string format_score(double score, Task task);

/// The headline: the score on unseen rows beside that of a constant answer.
[[nodiscard]] std::string to_text(const Estimate& estimate, Task task);

/// What costs, a recall or a band of undecided rows did; often nothing.
[[nodiscard]] std::vector<std::string> decision_lines(const Estimate& estimate);

/// A confusion matrix with each class's recall, or R² and the errors.
[[nodiscard]] std::string to_text(const Metrics& metrics, Task task);

/// Each column's kind and categories, and why it is set aside.
[[nodiscard]] std::string to_text(const Schema& schema);

/// Score against size, with the model's own size marked. Throws Error if the model has no path.
[[nodiscard]] std::string path_text(const Model& model);

}  // namespace limpid
