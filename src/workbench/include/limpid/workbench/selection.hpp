#pragma once

#include "limpid/workbench/appraisal.hpp"

namespace limpid::workbench {

/// What the user has picked in one model: units, a link or a column, and perhaps a row.
struct Selection {
  std::set<UnitId> units;
  /// Its source and its unit.
  std::optional<std::pair<UnitId, UnitId>> link;
  std::string column;
  std::optional<Row> row;

  [[nodiscard]] bool has_part() const { return !units.empty() || link || !column.empty(); }
  /// Without what the model no longer has.
  [[nodiscard]] Selection within(const Model& model) const;
  bool operator==(const Selection&) const = default;
};

/// What has to do with a selection.
struct Light {
  /// The units that carry a row to its answer; or else a part, with all that feeds it and all that it feeds.
  std::set<UnitId> units;
  std::set<std::string> columns;
  /// Each unit's value in the selected row.
  std::map<UnitId, double> values;
};

/// A row needs a table that suits the model.
[[nodiscard]] Light light_up(const Model& model, const Selection& selection, const Table* table);

/// The units that the selection stands for: its own, a link's source, or the tests of a column.
[[nodiscard]] std::set<UnitId> units_of(const Model& model, const Selection& selection);

enum class RowChoice { all, wrong, selected, flipped, excluded };

struct ListedRow {
  Row row = 0;
  bool is_test = false;
  /// Its place among the rows of the training or test marks.
  std::size_t index = 0;
  /// Another class than the first target's, or a number further off than twice the RMS error.
  bool is_wrong = false;
};

/// In the table's order. The `selected` rows are those in which no unit of the selection is 0.
[[nodiscard]] std::vector<ListedRow> list_rows(const State& state, const Model& model, const Appraisal& appraisal,
                                               RowChoice choice, const Selection& selection, const Rows& flipped);

}  // namespace limpid::workbench
