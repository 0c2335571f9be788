#pragma once

// What survey tools and spreadsheets put in cells and headings.

#include "limpid/semantic/study.hpp"

namespace limpid::semantic {

/// NaN if it is none. It may have a decimal comma, be a code such as A3, or have words after it, as in "7 (hot)".
[[nodiscard]] double parse_rating(std::string_view cell);
/// For each of the column's spellings.
[[nodiscard]] std::vector<double> ratings_of(const WrittenColumn& column);

[[nodiscard]] bool means_nothing(std::string_view cell);
/// The cell's value label if it has one, and without the apostrophe that guards a spreadsheet from it.
[[nodiscard]] std::string words_of(const WrittenColumn& column, std::uint32_t spelling);
/// An e-mail or IP address, or a telephone number.
[[nodiscard]] bool is_address(std::string_view cell);

/// Whether the name is that of a timestamp, an address or another thing that is never a rating.
[[nodiscard]] bool is_bookkeeping(const std::string& name);

/// Null if the name is empty. Throws Error if there is no such column.
[[nodiscard]] const WrittenColumn* column_named(const WrittenTable& table, const std::string& name);

/// The rows that pass the design's filters.
[[nodiscard]] Rows rows_passing(const WrittenTable& table, const Design& design);

/// The scale that a row is on, where the design has a column for that.
[[nodiscard]] std::string scale_in_row(const WrittenColumn& scale, const WrittenColumn* right_pole, Row row);

}  // namespace limpid::semantic
