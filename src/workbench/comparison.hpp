#pragma once

#include "limpid/workbench/appraisal.hpp"

namespace limpid::workbench {

[[nodiscard]] Marks mark(const Model& model, const Table& table, Rows rows);

/// See `Preview::flipped`. Both marks are of the same rows, and the second are the model's.
[[nodiscard]] Rows flipped_rows(const Model& model, const Table& table, const Marks& before, const Marks& after);

}  // namespace limpid::workbench
