#pragma once

#include "limpid/workbench/state.hpp"

namespace limpid::workbench {

/// One row's inputs, to be changed at will.
class Case {
 public:
  struct Dial {
    ColumnSpec column;
    /// A number, or the index of a category. NaN where it is missing.
    double value = 0;
    double low = 0;
    double high = 0;
    /// The power of ten that values are rounded to.
    int precision = 0;
  };

  /// Starts from a row of the table, or else from the median or commonest value of each input.
  Case(Shared<Model> model, const State& state, std::optional<Row> row);

  std::vector<Dial> dials;

  /// Each target's answer, with its chance if the rules state one.
  [[nodiscard]] std::vector<std::string> answers() const;
  /// How the answer responds to one input, and to any second one: in this case, or else on average over the rows.
  /// Throws Error if they cannot be varied.
  [[nodiscard]] Chart response(std::span<const std::string> columns, bool on_average) const;

 private:
  /// A sample of the rows, and last this case.
  [[nodiscard]] Table with_case() const;

  Shared<Model> model_;
  std::vector<Column> sample_;
};

}  // namespace limpid::workbench
