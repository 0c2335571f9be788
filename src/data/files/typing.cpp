#include "typing.hpp"

#include <algorithm>
#include <array>
#include <map>

#include "limpid/data/decimal.hpp"
#include "limpid/data/inference.hpp"
#include "limpid/data/text.hpp"
#include "number_spelling.hpp"

namespace limpid {
namespace {

/// Among categories only spellings that cannot be a label count: NA is also Namibia, and None a fine answer.
bool means_missing(std::string_view spelling, bool among_numbers, const ReadOptions& options) {
  constexpr std::array<std::string_view, 7> anywhere{"", "?", "#N/A", "NaN", "nan", "NULL", "<NA>"};
  constexpr std::array<std::string_view, 16> in_numbers{"na",  "n/a",     "n.a.",    "nan",   "null", "none",
                                                        "nil", "missing", "-",       "--",    "–",    "—",
                                                        ".",   "#div/0!", "#value!", "#null!"};
  return std::ranges::find(anywhere, spelling) != anywhere.end() ||
         std::ranges::any_of(options.missing,
                             [&](const auto& text) { return category_key(text) == category_key(spelling); }) ||
         (among_numbers && spelling.size() < 8 && std::ranges::find(in_numbers, folded(spelling)) != in_numbers.end());
}

/// One way of reading a column's spellings as numbers or dates.
struct Reading {
  std::vector<double> values;
  std::size_t understood = 0;
  std::vector<std::uint32_t> odd;

  [[nodiscard]] bool complete() const { return odd.empty() && understood > 0; }
};

Reading read_with(const RawColumn& raw, const ReadOptions& options, auto parse) {
  Reading reading{.values = std::vector(raw.spellings.size(), missing_number)};
  for (std::uint32_t i = 0; i < raw.spellings.size(); ++i) {
    if (means_missing(raw.spellings[i], true, options)) continue;
    if (const std::optional<double> value = parse(raw.spellings[i])) {
      reading.values[i] = *value;
      ++reading.understood;
    } else {
      reading.odd.push_back(i);
      // Plainly text: spare a million identifiers the other attempts.
      if (reading.odd.size() > 100 + reading.understood) break;
    }
  }
  return reading;
}

Reading read_as_numbers(const RawColumn& raw, const ReadOptions& options, char mark) {
  return read_with(raw, options, [&](std::string_view text) { return parse_spelled_number(text, mark); });
}

Reading read_as_dates(const RawColumn& raw, const ReadOptions& options, DateOrder order) {
  return read_with(raw, options, [&](std::string_view text) { return parse_date(text, order); });
}

std::string place_of(const RawColumn& raw, std::uint32_t spelling) {
  return std::format("row {}, column {}: {}", std::ranges::find(raw.cells, spelling) - raw.cells.begin() + 1,
                     in_quotes(raw.name), in_quotes(raw.spellings[spelling].substr(0, 60)));
}

/// The reading that understands more. If both understand everything and disagree, the user has to choose.
Reading better_of(const RawColumn& raw, Reading first, Reading second, std::string_view remedy) {
  if (first.complete() && second.complete()) {
    for (std::uint32_t i = 0; i < first.values.size(); ++i) {
      if (std::islessgreater(first.values[i], second.values[i])) {
        throw Error{"{} can be read in two ways. {}", place_of(raw, i), remedy};
      }
    }
  }
  return std::move(first.understood >= second.understood ? first : second);
}

Reading best_numbers(const RawColumn& raw, const ReadOptions& options, std::optional<char> file_mark) {
  if (options.decimal_mark) return read_as_numbers(raw, options, *options.decimal_mark);
  Reading point = read_as_numbers(raw, options, '.');
  Reading comma = read_as_numbers(raw, options, ',');
  const bool has_comma =
      std::ranges::any_of(raw.spellings, [](const auto& text) { return text.find(',') != text.npos; });
  if (file_mark == ',' && comma.complete()) return comma;
  if ((file_mark == '.' || !has_comma) && point.complete()) return point;
  return better_of(raw, std::move(point), std::move(comma), "Add --decimal comma or --decimal point.");
}

Reading best_dates(const RawColumn& raw, const ReadOptions& options) {
  if (options.date_order) return read_as_dates(raw, options, *options.date_order);
  return better_of(raw, read_as_dates(raw, options, DateOrder::day_first),
                   read_as_dates(raw, options, DateOrder::month_first),
                   "Add --dates day-first or --dates month-first.");
}

/// Whether odd cells are slips in a numeric column, rather than categories beside numeric ones (0, 1, 2, 3+).
bool odd_cells_are_slips(const RawColumn& raw, const Reading& reading) {
  if (reading.odd.empty() || reading.understood == 0) return false;
  std::size_t odd = 0;
  std::size_t understood = 0;
  for (const std::uint32_t cell : raw.cells) {
    if (!std::isnan(reading.values[cell])) {
      ++understood;
    } else if (std::ranges::binary_search(reading.odd, cell)) {
      ++odd;
    }
  }
  return reading.understood > 8 ? understood >= 4 * odd : odd <= 2 && understood >= 20 * odd;
}

/// A bare 0.05 beside 5% could be either, but a bare 5 beside $5 is in dollars.
void require_one_unit(const RawColumn& raw, const Reading& reading) {
  std::map<std::string_view, std::uint32_t> units;
  for (std::uint32_t i = 0; i < raw.spellings.size(); ++i) {
    if (std::islessgreater(reading.values[i], 0)) units.try_emplace(unit_of(raw.spellings[i]), i);
  }
  if (!units.contains("%")) units.erase("");
  if (units.size() < 2) return;
  throw Error{"{} is in other units than {}. Write the whole column in one unit.", place_of(raw, units.begin()->second),
              in_quotes(raw.spellings[units.rbegin()->second])};
}

Column from_reading(const RawColumn& raw, const Reading& reading, Kind kind) {
  if (!reading.odd.empty()) {
    throw Error{"{} is not a {}. Correct the cell, or add --missing with that text to treat it as missing.",
                place_of(raw, reading.odd.front()), kind_names[kind]};
  }
  if (kind == Kind::number) require_one_unit(raw, reading);
  std::vector<double> numbers;
  numbers.reserve(raw.cells.size());
  for (const std::uint32_t cell : raw.cells) numbers.push_back(reading.values[cell]);
  return number_column(raw.name, std::move(numbers), kind);
}

Column to_categories(RawColumn raw, const ReadOptions& options, Notes& notes) {
  for (std::string& spelling : raw.spellings) {
    if (means_missing(spelling, false, options)) spelling.clear();
  }
  Column column = category_column(raw.name, raw.spellings, std::move(raw.cells));
  std::vector<std::string> merged;
  if (column.spec.labels.size() + std::ranges::count(raw.spellings, "") < raw.spellings.size()) {
    std::vector<std::string> labels = column.spec.labels;
    std::ranges::sort(labels);
    std::ranges::copy_if(raw.spellings, std::back_inserter(merged),
                         [&](const auto& text) { return !text.empty() && !std::ranges::binary_search(labels, text); });
    notes.push_back(
        std::format("In column {}, spellings of one category are merged: {}.", in_quotes(raw.name), listed(merged)));
  }
  return column;
}

Column infer(RawColumn raw, const ReadOptions& options, std::optional<char> decimal_mark, Notes& notes) {
  if (std::ranges::any_of(raw.spellings, looks_like_code)) {
    notes.push_back(std::format("Column {} has leading zeros, so it is read as codes; --type {} overrides that.",
                                in_quotes(raw.name), in_quotes(raw.name + "=number")));
    return to_categories(std::move(raw), options, notes);
  }
  for (const Kind kind : {Kind::number, Kind::date}) {
    const Reading reading = kind == Kind::number ? best_numbers(raw, options, decimal_mark) : best_dates(raw, options);
    if (reading.complete()) return from_reading(raw, reading, kind);
    if (odd_cells_are_slips(raw, reading)) {
      throw Error{
          "{} is not a {}, though most of the column is. Correct the cell, add --missing with that text to treat "
          "it as missing, or add --type {}.",
          place_of(raw, reading.odd.front()), kind_names[kind], in_quotes(raw.name + "=category")};
    }
    if (reading.understood > reading.odd.size()) {
      notes.push_back(std::format("Column {} is read as categories, because of {} among its {}s.", in_quotes(raw.name),
                                  in_quotes(raw.spellings[reading.odd.front()]), kind_names[kind]));
    }
  }
  Column column = to_categories(std::move(raw), options, notes);
  recognise_scale(column);
  return column;
}

}  // namespace

std::optional<char> evident_decimal_mark(const RawColumn& raw, const ReadOptions& options) {
  if (raw.plain) {
    // 1.5 cannot be fifteen hundred, but 1.234 can.
    const auto shows_point = [](double value) {
      return !std::isnan(value) && value != std::floor(value) &&
             (std::abs(value) < 1 || std::abs(value) >= 1000 || round_to_power(value, -3) != value);
    };
    return std::ranges::any_of(raw.numbers, shows_point) ? std::optional{'.'} : std::nullopt;
  }
  const bool point = read_as_numbers(raw, options, '.').complete();
  if (point == read_as_numbers(raw, options, ',').complete()) return std::nullopt;
  return point ? '.' : ',';
}

Column to_column(RawColumn raw, const ReadOptions& options, std::optional<char> decimal_mark, Notes& notes) {
  if (raw.plain)
    return {.spec = {.name = std::move(raw.name), .has_missing = raw.has_missing}, .numbers = std::move(raw.numbers)};
  const auto asked = options.kinds.find(raw.name);
  if (asked == options.kinds.end()) return infer(std::move(raw), options, decimal_mark, notes);

  const Kind kind = asked->second;
  if (kind == Kind::number) return from_reading(raw, best_numbers(raw, options, decimal_mark), kind);
  if (kind == Kind::date) return from_reading(raw, best_dates(raw, options), kind);
  Column column = to_categories(std::move(raw), options, notes);
  std::vector<std::string> order = column.spec.labels;
  if (const auto given = options.orders.find(column.spec.name); given != options.orders.end()) {
    order = given->second;
  } else if (std::ranges::all_of(order, [](const auto& label) { return parse_number(label).has_value(); })) {
    std::ranges::stable_sort(order, {}, parse_number);
  } else if (kind != Kind::category) {
    recognise_scale(column);
    order = column.spec.labels;
    if (kind == Kind::ordered && column.spec.kind == Kind::category) {
      throw Error{"the order of column {} is not evident. Give it with --order NAME=lowest,...,highest.",
                  in_quotes(column.spec.name)};
    }
  }
  if (kind == Kind::yes_no && order.size() > 2) {
    throw Error{"column {} cannot be yes/no: it has the values {}. Use --type NAME=category.",
                in_quotes(column.spec.name), listed(order)};
  }
  reorder(column, order);
  column.spec.kind = kind;
  return column;
}

}  // namespace limpid
