#pragma once

#include <optional>
#include <string>
#include <vector>

#include "limpid/core/model.hpp"
#include "limpid/data/table.hpp"

namespace limpid {

/// Changes to a row that give it another class.
struct Turn {
  struct Change {
    std::string column;
    /// In standard spelling; empty for a missing cell.
    std::string from;
    std::string to;
  };

  std::vector<Change> changes;
  std::string answer;
};

/// The fewest changed cells that turn the row's class, and of those the smallest changes, measured against each
/// column's spread. New values stay within those of the table and the rules. Beyond two cells the search is not
/// exhaustive. `target` is an index into the model's targets.
[[nodiscard]] std::optional<Turn> smallest_turn(const Model& model, std::size_t target, const Table& table, Row row);

/// Says in words why the row gets each answer, and what would turn it. Throws Error if there is no such row.
[[nodiscard]] std::string explain(const Model& model, const Table& table, Row row);

}  // namespace limpid
