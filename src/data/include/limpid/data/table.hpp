#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "limpid/data/schema.hpp"

namespace limpid {

/// Rows of a table, counted from 0.
using Row = std::uint32_t;
using Rows = std::vector<Row>;

inline constexpr double missing_number = std::numeric_limits<double>::quiet_NaN();

struct Column {
  ColumnSpec spec;

  /// For numbers and dates; NaN where missing.
  std::vector<double> numbers;

  /// For categories: an index into the labels, or `missing_code()`.
  std::vector<std::uint32_t> codes;

  [[nodiscard]] bool numeric() const { return is_numeric(spec.kind); }
  [[nodiscard]] std::size_t size() const { return numeric() ? numbers.size() : codes.size(); }
  [[nodiscard]] std::uint32_t missing_code() const { return static_cast<std::uint32_t>(spec.labels.size()); }
  [[nodiscard]] bool missing(Row row) const {
    return numeric() ? std::isnan(numbers[row]) : codes[row] == missing_code();
  }

  /// The cell in its standard spelling; empty where missing.
  [[nodiscard]] std::string text(Row row) const;
};

[[nodiscard]] Column number_column(std::string name, std::vector<double> numbers, Kind kind = Kind::number);

/// An empty cell is missing. Spellings with the same `category_key` become one category.
[[nodiscard]] Column category_column(std::string name, std::span<const std::string> cells);

/// The same, for cells given as indices into their distinct `spellings`.
[[nodiscard]] Column category_column(std::string name, std::span<const std::string> spellings,
                                     std::vector<std::uint32_t> cells);

/// Cells kept exactly as they are, for writing out.
[[nodiscard]] Column text_column(std::string name, std::vector<std::string> cells);

/// The cells of these rows, in this order.
[[nodiscard]] Column take(const Column& column, std::span<const Row> rows);

/// Each distinct number as a category, lowest first. Categories come back unchanged.
[[nodiscard]] Column as_categories(const Column& column);

/// Puts the categories in the order of `labels`. Throws Error if a category is not among them.
void reorder(Column& column, std::span<const std::string> labels);

/// A number as it is written in a column of this kind.
[[nodiscard]] std::string format_cell(double value, Kind kind);

/// Named columns of equal length.
class Table {
 public:
  /// Throws Error on a repeated name or a column of another length.
  Table(std::vector<Column> columns, std::size_t rows);
  explicit Table(std::vector<Column> columns);

  [[nodiscard]] std::size_t rows() const { return rows_; }
  [[nodiscard]] Rows all_rows() const;
  [[nodiscard]] const std::vector<Column>& columns() const { return columns_; }
  [[nodiscard]] Schema schema() const;

  /// Null if there is no such column.
  [[nodiscard]] const Column* find(std::string_view name) const;

  /// Throws Error, with a suggestion, if there is no such column.
  [[nodiscard]] const Column& at(std::string_view name) const;

  /// A table of these rows, in this order; a row may come more than once.
  [[nodiscard]] Table take(std::span<const Row> rows) const;

 private:
  void index_names();

  std::vector<Column> columns_;
  std::size_t rows_;
  std::map<std::string, std::size_t, std::less<>> positions_;
};

}  // namespace limpid
