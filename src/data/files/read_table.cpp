#include "limpid/files/read_table.hpp"

#include <algorithm>
#include <set>

#include "csv_cells.hpp"
#include "limpid/data/decimal.hpp"
#include "limpid/data/inference.hpp"
#include "limpid/data/text.hpp"
#include "limpid/files/text_file.hpp"
#include "typing.hpp"

namespace limpid {
namespace {

std::string unnamed(std::size_t position) { return std::format("unnamed {}", position + 1); }

void check_names(const std::vector<std::string>& names, const ReadOptions& options) {
  const std::set<std::string_view> present{names.begin(), names.end()};
  const auto require = [&](const std::string& name) {
    if (!present.contains(name)) throw Error{"there is no column {}. {}", in_quotes(name), suggestion(name, names)};
  };
  for (const auto& [name, kind] : options.kinds) require(name);
  std::ranges::for_each(options.ignored, require);
}

/// The columns to read, each marked `plain` if it may take the fast way for numbers.
std::vector<RawColumn> choose_columns(const CsvCells& csv, const ReadOptions& options) {
  std::vector<std::string> names = csv.header();
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (names[i].empty()) names[i] = unnamed(i);
  }
  check_names(names, options);
  const bool numbers_are_special =
      options.decimal_mark == ',' ||
      std::ranges::any_of(options.missing, [](const auto& text) { return parse_number(text).has_value(); });
  std::map<std::string_view, std::size_t> positions;
  std::vector<RawColumn> columns;
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (options.only && std::ranges::find(*options.only, names[i]) == options.only->end()) continue;
    if (const auto [first, added] = positions.try_emplace(names[i], i); !added) {
      throw Error{"columns {} and {} are both named {}. Rename one of them.", first->second + 1, i + 1,
                  in_quotes(names[i])};
    }
    const auto kind = options.kinds.find(names[i]);
    const bool may_be_number = kind == options.kinds.end() || kind->second == Kind::number;
    columns.push_back({.name = names[i], .position = i, .plain = may_be_number && !numbers_are_special});
  }
  return columns;
}

std::size_t read_columns(const CsvCells& csv, std::vector<RawColumn>& columns, auto wanted) {
  std::vector<RawColumn*> chosen;
  for (RawColumn& column : columns) {
    if (wanted(column)) chosen.push_back(&column);
  }
  return csv.read(chosen);
}

/// The mark that the columns agree on, if any of them shows one.
std::optional<char> file_decimal_mark(const std::vector<RawColumn>& columns, const ReadOptions& options) {
  std::set<char> marks;
  for (const RawColumn& column : columns) {
    if (const auto mark = evident_decimal_mark(column, options)) marks.insert(*mark);
  }
  return marks.size() == 1 ? std::optional{*marks.begin()} : std::nullopt;
}

Table parse_table(std::string_view text, ReadOptions options, Notes& notes) {
  for (const auto& [name, order] : options.orders) options.kinds[name] = Kind::ordered;
  const CsvCells csv{text};
  if (csv.lines_above_header() > 0) {
    notes.push_back(std::format("Line {} is taken as the header.", csv.lines_above_header() + 1));
  }
  std::vector<RawColumn> raw = choose_columns(csv, options);
  const auto is_ignored = [&](const std::string& name) { return std::ranges::count(options.ignored, name) > 0; };
  const std::size_t rows = read_columns(csv, raw, [](const RawColumn& /*column*/) { return true; });

  const bool all_plain = std::ranges::all_of(raw, &RawColumn::plain);
  const std::optional<char> mark = all_plain ? std::nullopt : file_decimal_mark(raw, options);
  if (mark == ',') {
    // Beside decimal commas, 1.234 is more than a thousand.
    read_columns(csv, raw, [](RawColumn& column) {
      if (!column.plain) return false;
      column = {.name = column.name, .position = column.position, .plain = false};
      return true;
    });
  }

  std::vector<Column> columns;
  for (RawColumn& each : raw) {
    // An ignored column must not stop the reading, whatever it holds.
    const bool as_text = is_ignored(each.name) && !each.plain;
    columns.push_back(as_text ? category_column(each.name, each.spellings, std::move(each.cells))
                              : to_column(std::move(each), options, mark, notes));
  }
  for (Column& column : columns) {
    column.spec.missing_spellings = options.missing;
    if (is_ignored(column.spec.name)) {
      column.spec.set_aside = ignored_on_request;
    } else if (!options.kinds.contains(column.spec.name) && !options.only) {
      column.spec.set_aside = reason_to_set_aside(column);
    }
  }
  // Spreadsheets leave empty columns without a name at the edges.
  std::erase_if(columns, [&](const Column& column) {
    return column.spec.set_aside == "it is empty" && std::ranges::count(csv.header(), column.spec.name) == 0;
  });
  return {std::move(columns), rows};
}

}  // namespace

Table read_table(const std::filesystem::path& path, const ReadOptions& options, Notes& notes) {
  const std::string text = read_text(path, options.encoding);
  try {
    return parse_table(text, options, notes);
  } catch (const Error& error) {
    throw Error{"{}: {}", path.string(), error.what()};
  }
}

}  // namespace limpid
