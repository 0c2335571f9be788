#pragma once

// A model with a table that it may not have been fitted to.

#include "limpid/core/metrics.hpp"
#include "limpid/files/read_table.hpp"

namespace limpid::workbench {

/// Lets the columns that the rules use, and the targets if asked, be read as the kinds that they had in training.
[[nodiscard]] ReadOptions reading_for(const Model& model, ReadOptions options, bool with_targets);

/// A model file, or rule text, which may only define units.
[[nodiscard]] Model read_model_or_rules(const std::filesystem::path& path);

enum class FileKind { table, model, project };

/// By how the file starts. Other text than CSV is rules unless its very first line is not.
[[nodiscard]] FileKind kind_of_file(const std::filesystem::path& path);

/// One target's figures on the rows that the model has seen, or on the others.
struct Evaluation {
  const Target* target = nullptr;
  bool seen = false;
  Metrics metrics;
};

/// Unseen rows first. The model must outlive the result. Throws Error if no row has a value for a target.
[[nodiscard]] std::vector<Evaluation> evaluate(const Model& model, const Table& table, const Rows& rows);
[[nodiscard]] std::string to_text(std::span<const Evaluation> evaluations, const Model& model);

}  // namespace limpid::workbench
