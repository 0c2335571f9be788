#pragma once

#include <optional>
#include <span>
#include <vector>

#include "limpid/core/model.hpp"
#include "limpid/data/table.hpp"

namespace limpid {

/// When a row counts as solved.
struct Standard {
  /// A number may be this far off, in the target's units. Without it, no number is judged.
  std::optional<double> tolerance;

  /// The right class must lead by this many points.
  double margin = 0;

  [[nodiscard]] bool is_stated() const { return tolerance || margin > 0; }
  [[nodiscard]] bool judges(const Model& model) const;

  bool operator==(const Standard&) const = default;
};

/// For each row, how far its worst target is from being solved: 0 or less if it is, and more the harder the row.
[[nodiscard]] std::vector<double> shortfalls(const Model& model, const Table& table, std::span<const Row> rows,
                                             const Standard& standard);

[[nodiscard]] double share_solved(std::span<const double> shortfalls);

}  // namespace limpid
