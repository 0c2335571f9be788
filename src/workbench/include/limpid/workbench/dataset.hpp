#pragma once

#include <filesystem>
#include <memory>

#include "limpid/files/read_table.hpp"
#include "limpid/prune/fit.hpp"

namespace limpid::workbench {

/// How a table is read, and what is to be learned from it.
struct Setup {
  std::filesystem::path file;
  ReadOptions reading;
  std::vector<std::string> targets;
  std::optional<Task> task;
  /// As `parse_derived` reads them.
  std::vector<std::string> derived;
  RowRoles roles;
  Shares shares;
  /// For the choice of the reserved rows.
  std::uint64_t seed = 0;
};

/// A project's table. Its test and confirmation rows are reserved before the first fit, and serve every model.
struct Dataset {
  Setup setup;
  /// These know the table again when it is read anew. The rows kept apart share a group with reserved ones.
  SeenRows test;
  SeenRows confirmation;
  SeenRows apart;

  // The rest is worked out from the file.

  /// Null if the file is gone or has other rows; `trouble` then says so.
  std::shared_ptr<const Table> table;
  std::string trouble;
  std::filesystem::file_time_type written;
  /// Of the rows that pass the filters.
  Sets sets;
  /// Those kept apart, and all the confirmation rows.
  Rows sealed;

  /// The training and test rows, which a user may look at.
  [[nodiscard]] Rows open_rows() const;
  /// All the rows of any table, but for the confirmation rows if it is a copy of this one.
  [[nodiscard]] Rows unsealed_rows(const Table& other) const;
  /// What to learn from which rows.
  [[nodiscard]] FitOptions options(const Rows& excluded) const;
};

/// Reads the table and reserves rows, or keeps those of the dataset `before` if they still apply. Rows that the
/// `models` have not seen are preferred. Throws Error on bad input.
[[nodiscard]] Dataset open_dataset(Setup setup, const Dataset* before, std::span<const Model* const> models,
                                   Notes& notes);

/// Reads the table of a dataset that was saved, unless `other` has it at hand. Never throws Error.
[[nodiscard]] Dataset reopen_dataset(Dataset saved, const Dataset* other);

/// The last column that could be predicted, if there is one.
[[nodiscard]] std::vector<std::string> likely_targets(const Table& table);

/// The range or the categories, and how many cells are missing.
[[nodiscard]] std::string summary_of(const Column& column);

/// The setup in which a model would be used with this file.
[[nodiscard]] Setup setup_for(const Model& model, const std::filesystem::path& file);

}  // namespace limpid::workbench
