#include "csv_cells.hpp"

#include <arrow/csv/options.h>
#include <arrow/csv/parser.h>

#include <algorithm>
#include <array>
#include <map>
#include <unordered_map>

#include "limpid/data/decimal.hpp"
#include "limpid/data/error.hpp"
#include "limpid/data/table.hpp"
#include "limpid/data/text.hpp"
#include "limpid/data/work.hpp"
#include "number_spelling.hpp"

namespace limpid {
namespace {

using arrow::csv::BlockParser;

constexpr std::size_t longest_row = std::size_t{1} << 26U;

arrow::csv::ParseOptions parse_options(char delimiter, bool skip_blank_lines) {
  arrow::csv::ParseOptions options;
  options.delimiter = delimiter;
  options.newlines_in_values = true;
  options.ignore_empty_lines = skip_blank_lines;
  options.invalid_row_handler = [](const arrow::csv::InvalidRow& row) {
    return trimmed(row.text).empty() ? arrow::csv::InvalidRowResult::Skip : arrow::csv::InvalidRowResult::Error;
  };
  return options;
}

/// Parses whole rows from the front of `rest`, and returns their bytes; none if a row is ragged.
std::size_t parse_rows(BlockParser& parser, std::string_view rest, std::size_t window) {
  for (; window <= longest_row; window *= 4) {
    std::uint32_t used = 0;
    const bool last = rest.size() <= window;
    const bool knows_width = parser.num_cols() >= 0;
    // Without a width to go by, the parser takes a first row that the window cuts short for an error.
    const bool parsed = (last ? parser.ParseFinal(rest, &used) : parser.Parse(rest.substr(0, window), &used)).ok();
    if (!parsed && (knows_width || last)) return 0;
    if (parsed && (used > 0 || last)) return used;
  }
  throw Error{"a row is longer than the limit of {} MB. Look for a quotation mark that is never closed.",
              longest_row >> 20U};
}

std::string_view as_text(const std::uint8_t* data, std::uint32_t size) {
  return trimmed({reinterpret_cast<const char*>(data), size});
}

struct Record {
  std::vector<std::string> cells;
  std::string_view source;

  [[nodiscard]] std::size_t filled() const { return cells.size() - std::ranges::count(cells, ""); }
};

/// The next row, however many cells it has. Blank lines are passed over.
Record take_record(std::string_view& rest, char delimiter) {
  rest.remove_prefix(std::min(rest.find_first_not_of("\r\n"), rest.size()));
  if (rest.empty()) return {};
  BlockParser parser{parse_options(delimiter, true), -1, -1, 1};
  Record record{.source = rest.substr(0, parse_rows(parser, rest, 1U << 12U))};
  rest.remove_prefix(record.source.empty() ? rest.size() : record.source.size());
  if (parser.num_rows() == 0) return record;
  std::ignore = parser.VisitLastRow([&](const std::uint8_t* data, std::uint32_t size, bool /*quoted*/) {
    record.cells.emplace_back(as_text(data, size));
    return arrow::Status::OK();
  });
  return record;
}

struct Layout {
  char delimiter = ',';
  Record header;
  /// Rows as wide as the header; none for a single column.
  std::size_t agreeing = 0;
};

Layout try_delimiter(std::string_view text, char delimiter) {
  constexpr std::size_t rows_sampled = 24;
  std::vector<Record> records;
  std::map<std::size_t, std::size_t> widths;
  while (records.size() < rows_sampled && !text.empty()) {
    Record record = take_record(text, delimiter);
    if (record.filled() == 0) continue;
    ++widths[record.cells.size()];
    records.push_back(std::move(record));
  }
  if (records.empty()) return {};
  const std::size_t width = std::max_element(widths.rbegin(), widths.rend(), [](const auto& a, const auto& b) {
                              return a.second < b.second;
                            })->first;
  // A title fills far fewer cells than the table is wide.
  const auto is_title = [&](const Record& record) {
    if (record.filled() == 1) return width > 2 || record.cells.size() < width;
    return record.cells.size() != width && 2 * record.filled() <= width;
  };
  auto header = std::ranges::find_if_not(records, is_title);
  if (header == records.end()) header = records.begin();
  return {delimiter, *header, header->cells.size() > 1 ? widths[width] : 0};
}

/// Lets a map with string keys be searched by a view.
struct TextHash : std::hash<std::string_view> {
  using is_transparent = void;
};
using Dictionary = std::unordered_map<std::string, std::uint32_t, TextHash, std::equal_to<>>;

void visit_cells(const BlockParser& parser, const RawColumn& column, auto visit) {
  std::ignore = parser.VisitColumn(column.position, [&](const std::uint8_t* data, std::uint32_t size, bool /*quoted*/) {
    visit(as_text(data, size));
    return arrow::Status::OK();
  });
}

void read_numbers(const BlockParser& parser, RawColumn& column) {
  visit_cells(parser, column, [&](std::string_view cell) {
    if (!column.plain) return;
    const std::optional<double> number = cell.empty() ? missing_number : parse_number(cell);
    column.has_missing |= cell.empty();
    column.plain = number && !looks_like_code(cell);
    column.numbers.push_back(number.value_or(0));
  });
}

void read_spellings(const BlockParser& parser, RawColumn& column, Dictionary& known) {
  visit_cells(parser, column, [&](std::string_view cell) {
    auto entry = known.find(cell);
    if (entry == known.end()) {
      entry = known.emplace(cell, column.spellings.size()).first;
      column.spellings.emplace_back(cell);
    }
    column.cells.push_back(entry->second);
  });
}

/// The parser lets the end of the file close a quotation, which would swallow every row after a stray mark.
bool ends_in_open_quote(const BlockParser& parser, std::string_view text) {
  if (parser.num_rows() == 0 || text.ends_with('"')) return false;
  bool last_quoted = false;
  std::ignore = parser.VisitLastRow([&](const std::uint8_t* /*data*/, std::uint32_t /*size*/, bool quoted) {
    last_quoted = quoted;
    return arrow::Status::OK();
  });
  return last_quoted;
}

}  // namespace

CsvCells::CsvCells(std::string_view text) : text_{text} {
  Layout best = try_delimiter(text, ',');
  for (const char delimiter : {';', '\t', '|'}) {
    if (text.substr(0, 1U << 16U).find(delimiter) == std::string_view::npos) continue;
    const Layout layout = try_delimiter(text, delimiter);
    const auto merit = [](const Layout& each) { return std::pair{each.agreeing, each.header.cells.size()}; };
    // Commas also stand inside numbers and names, so they lose a tie.
    if (layout.agreeing > 0 && merit(layout) >= merit(best)) best = layout;
  }
  if (best.header.cells.empty()) throw Error{"the file is empty. It needs a header row and rows of data."};
  delimiter_ = best.delimiter;
  header_ = std::move(best.header.cells);
  const std::string_view source = best.header.source;
  lines_above_header_ = line_of(source) - 1;
  body_ = text.substr(source.data() + source.size() - text.data());
  body_ = body_.substr(0, body_.find_last_not_of(" \r\n\x1a") + 1);
}

std::size_t CsvCells::line_of(std::string_view place) const {
  const std::string_view before = text_.substr(0, place.begin() - text_.begin());
  return 1 + std::max(std::ranges::count(before, '\n'), std::ranges::count(before, '\r'));
}

void CsvCells::refuse_ragged_row(std::string_view rest, std::size_t rows_before) const {
  for (std::size_t row = rows_before + 1; !rest.empty(); ++row) {
    const Record record = take_record(rest, delimiter_);
    row -= trimmed(record.source).empty() ? 1 : 0;
    if (record.cells.size() == header_.size() || trimmed(record.source).empty()) continue;
    throw Error{"line {} (row {}) has {}, but the header has {}. {}",
                line_of(record.source),
                row,
                counted(record.cells.size(), "cell"),
                header_.size(),
                record.cells.size() > header_.size() ? "Put double quotes around a cell that contains the delimiter."
                                                     : "Add the missing cells, or close an open quotation mark."};
  }
  throw Error{"the rows after row {} cannot be read as CSV. Look for an open quotation mark.", rows_before};
}

std::size_t CsvCells::read(std::span<RawColumn* const> columns) const {
  // In a single column, a blank line is a missing cell.
  const auto options = parse_options(delimiter_, header_.size() > 1);
  const auto width = static_cast<std::int32_t>(header_.size());
  std::array parsers{BlockParser{options, width}, BlockParser{options, width}};
  // Small enough to stay in the cache while it is visited column by column.
  const std::size_t window = std::max<std::size_t>(1U << 18U, 128 * header_.size());
  constexpr std::size_t columns_a_task = 8;

  std::vector<Dictionary> dictionaries(columns.size());
  std::size_t rows = 0;
  std::string_view rest = body_;
  std::size_t used = rest.empty() ? 0 : parse_rows(parsers[0], rest, window);
  for (std::size_t block = 0; !rest.empty(); ++block) {
    if (used == 0) refuse_ragged_row(rest, rows);
    const BlockParser& parser = parsers.at(block % 2);
    const std::size_t expected_rows = 1.05 * parser.num_rows() * body_.size() / used;
    rest.remove_prefix(used);
    const auto read_column = [&](std::size_t i) {
      RawColumn& column = *columns[i];
      if (column.plain && block == 0) column.numbers.reserve(expected_rows);
      if (column.plain) read_numbers(parser, column);
      if (!column.plain && column.cells.size() == rows) read_spellings(parser, column, dictionaries[i]);
    };
    if (rest.empty()) {
      for (std::size_t i = 0; i < columns.size(); ++i) read_column(i);
      if (ends_in_open_quote(parser, body_)) {
        throw Error{"row {} opens a quotation mark that is never closed. Close it or remove it.",
                    rows + parser.num_rows()};
      }
    } else {
      // The next block is parsed while this one's cells are read.
      parallel_for(2 + columns.size() / columns_a_task, [&](std::size_t task) {
        if (task == 0) {
          used = parse_rows(parsers.at(1 - block % 2), rest, window);
          return;
        }
        for (std::size_t i = (task - 1) * columns_a_task; i < std::min(task * columns_a_task, columns.size()); ++i)
          read_column(i);
      });
    }
    rows += parser.num_rows();
  }

  // Those that turned out not to be plain numbers after their first block.
  std::vector<RawColumn*> read_again;
  std::ranges::copy_if(columns, std::back_inserter(read_again),
                       [&](RawColumn* column) { return !column->plain && column->cells.size() < rows; });
  for (RawColumn* column : read_again) *column = {.name = column->name, .position = column->position, .plain = false};
  if (!read_again.empty()) read(read_again);
  return rows;
}

}  // namespace limpid
