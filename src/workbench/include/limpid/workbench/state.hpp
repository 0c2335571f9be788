#pragma once

#include "limpid/report/chart.hpp"
#include "limpid/workbench/dataset.hpp"
#include "limpid/workbench/fragment.hpp"

namespace limpid::workbench {

template <typename T>
using Shared = std::shared_ptr<const T>;

template <typename T>
[[nodiscard]] Shared<T> share(T value) {
  return std::make_shared<const T>(std::move(value));
}

enum class SheetId : std::uint32_t {};

/// What the search that made a model found out besides.
struct Findings {
  /// As the command line prints it.
  std::string report;
  std::vector<Chart> charts;
  /// The best rules of each size, smallest first.
  std::vector<Shared<Model>> sizes;
};

/// One of a project's models, through its edits.
struct Sheet {
  SheetId id{};
  std::string name;
  Shared<Model> model;
  Shared<Model> original;
  /// Null until it is changed.
  Shared<Model> previous;
  Shared<Findings> findings;
  /// What the last recipe did.
  std::string pruning;
  /// Whether the user has asked for its score on the confirmation rows since it last changed.
  bool is_confirmed = false;

  /// Whether the model is still one of the sizes that the search found.
  [[nodiscard]] bool is_as_found() const;
};

/// Everything that undo brings back. No part ever changes, so a copy is a cheap snapshot that any thread may read.
struct State {
  /// Null until a table is opened.
  Shared<Dataset> data;
  /// Hard rows that are left out of training, in ascending order.
  Shared<Rows> excluded = share(Rows{});
  std::vector<Shared<Sheet>> sheets;
  std::vector<Shared<Fragment>> shelf;
  std::uint32_t sheets_made = 0;

  /// Null if there is none.
  [[nodiscard]] Shared<Sheet> find(SheetId id) const;
  /// These throw Error with the reason if there is none.
  [[nodiscard]] const Sheet& sheet(SheetId id) const;
  [[nodiscard]] const Sheet& sheet(const std::string& name) const;
  [[nodiscard]] const Table& table() const;
  [[nodiscard]] FitOptions options() const;
  /// Null unless there is a table with all the columns that the model's units read.
  [[nodiscard]] const Table* table_for(const Model& model) const;

  /// Gives it a new identifier, and a number after its name if that is taken.
  void add(std::string name, const Shared<Model>& model, Shared<Findings> findings = share(Findings{}));
  void replace(Sheet sheet);
};

}  // namespace limpid::workbench
