#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "limpid/core/network.hpp"
#include "limpid/data/table.hpp"

namespace limpid {

/// The definition of what a finished network computes: in double precision, in printed order, unfused.
/// The network and the table must outlive it.
class Evaluator {
 public:
  static constexpr std::size_t block_rows = 256;

  /// Throws Error if the table lacks a column that the roots depend on, or has it as the wrong kind.
  Evaluator(const Network& network, std::span<const UnitId> roots, const Table& table);

  /// Evaluates at most `block_rows` rows.
  void run(std::span<const Row> rows);

  /// Evaluates any number of rows, and after each block calls `visit` with its first position in `rows` and its size.
  template <typename Visit>
  void run_blocks(std::span<const Row> rows, Visit visit) {
    for (std::size_t first = 0; first < rows.size(); first += block_rows) {
      run(rows.subspan(first, std::min(block_rows, rows.size() - first)));
      visit(first, rows_);
    }
  }

  /// The values of a root, or of a unit that feeds one, on the rows last run. A missing number shows as 0.
  [[nodiscard]] std::span<const double> values(UnitId id) const;

 private:
  struct Step {
    const Unit* unit = nullptr;
    /// For input and cell units.
    const Column* column = nullptr;
    /// For tests of categories: the value for each code.
    std::vector<double> by_code;
    std::vector<const double*> sources;
    double* values = nullptr;
  };

  void read_input(const Step& step, std::span<const Row> rows) const;
  void compute(const Step& step, std::span<const Row> rows) const;

  const Network* network_;
  std::vector<Step> steps_;
  std::vector<double> values_;
  std::map<std::string, Column> derived_;
  std::size_t rows_ = 0;
};

/// Replaces each of the unit's sums by the unit's value.
void activate(const Unit& unit, std::span<double> sums);

/// For each unit, its value in each row.
[[nodiscard]] std::vector<std::vector<double>> unit_values(const Network& network, std::span<const UnitId> units,
                                                           const Table& table, std::span<const Row> rows);

}  // namespace limpid
