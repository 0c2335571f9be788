#pragma once

#include <vector>

#include "limpid/core/model.hpp"

namespace limpid {

[[nodiscard]] bool is_output(const Model& model, UnitId id);

/// Whether it holds if so many of its conditions do.
[[nodiscard]] bool is_syndrome(const Network& network, const Unit& unit);

/// What a model's units give on the rows that may be learned from, and cuts that allow for it.
/// The model, and any table and rows, must outlive it.
class Evidence {
 public:
  /// A syndrome that loses a condition does without it or, if it `assumes`, takes it to be as it mostly is.
  Evidence(const Model& model, const Table* table, std::span<const Row> rows, bool assumes = false)
      : model_{model}, table_{table}, assumes_{assumes}, rows_{rows} {}

  /// Empty without a table.
  [[nodiscard]] std::vector<double> values(UnitId id) const;

  /// Cuts the link in a copy of the model. A unit that is left without links goes too, and so does a product.
  void cut(Model& copy, UnitId source, UnitId id) const;

  /// Cuts every link out of the unit.
  void remove(Model& copy, UnitId id) const;

 private:
  const Model& model_;
  const Table* table_;
  bool assumes_;
  std::span<const Row> rows_;
};

}  // namespace limpid
