#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace limpid {

/// A column before it has a kind: plain numbers, or else cells as indices into their distinct spellings.
struct RawColumn {
  std::string name;
  std::size_t position = 0;
  bool plain = true;
  bool has_missing = false;
  std::vector<double> numbers;
  std::vector<std::string> spellings;
  std::vector<std::uint32_t> cells;
};

/// CSV text whose delimiter and header row have been found. Errors give the line but not the file.
class CsvCells {
 public:
  /// `text` must outlive this object.
  explicit CsvCells(std::string_view text);

  [[nodiscard]] const std::vector<std::string>& header() const { return header_; }
  [[nodiscard]] char delimiter() const { return delimiter_; }
  [[nodiscard]] std::size_t lines_above_header() const { return lines_above_header_; }

  /// Fills the columns, whose `position` says which to read, and returns the number of rows.
  /// A column stays `plain` only if it was so on entry and every cell is a plain number or empty.
  std::size_t read(std::span<RawColumn* const> columns) const;

 private:
  [[noreturn]] void refuse_ragged_row(std::string_view rest, std::size_t rows_before) const;
  [[nodiscard]] std::size_t line_of(std::string_view place) const;

  std::string_view text_;
  std::string_view body_;
  char delimiter_ = ',';
  std::size_t lines_above_header_ = 0;
  std::vector<std::string> header_;
};

}  // namespace limpid
