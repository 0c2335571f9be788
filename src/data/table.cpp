#include "limpid/data/table.hpp"

#include <algorithm>
#include <numeric>
#include <unordered_map>

#include "limpid/data/dates.hpp"
#include "limpid/data/decimal.hpp"
#include "limpid/data/error.hpp"
#include "limpid/data/text.hpp"

namespace limpid {

std::string format_cell(double value, Kind kind) {
  const auto date = kind == Kind::date ? format_date(value) : std::nullopt;
  return date ? *date : format_number(value);
}

std::string Column::text(Row row) const {
  if (missing(row)) return "";
  return numeric() ? format_cell(numbers[row], spec.kind) : spec.labels[codes[row]];
}

Column number_column(std::string name, std::vector<double> numbers, Kind kind) {
  const bool has_missing = std::ranges::any_of(numbers, [](double value) { return std::isnan(value); });
  return {.spec = {.name = std::move(name), .kind = kind, .has_missing = has_missing}, .numbers = std::move(numbers)};
}

Column category_column(std::string name, std::span<const std::string> cells) {
  std::vector<std::string> spellings;
  std::unordered_map<std::string_view, std::uint32_t> known;
  std::vector<std::uint32_t> indices;
  for (const std::string& cell : cells) {
    const auto [entry, added] = known.try_emplace(cell, spellings.size());
    if (added) spellings.push_back(cell);
    indices.push_back(entry->second);
  }
  return category_column(std::move(name), spellings, std::move(indices));
}

Column category_column(std::string name, std::span<const std::string> spellings, std::vector<std::uint32_t> cells) {
  std::vector<std::size_t> uses(spellings.size());
  for (const std::uint32_t cell : cells) ++uses[cell];

  // Sorted by key and labelled by the commonest spelling, so that the order of the rows changes nothing.
  std::vector<std::pair<std::string, std::uint32_t>> keyed;
  for (std::uint32_t i = 0; i < spellings.size(); ++i) {
    if (uses[i] > 0 && !trimmed(spellings[i]).empty()) keyed.emplace_back(category_key(spellings[i]), i);
  }
  std::ranges::sort(keyed, [&](const auto& a, const auto& b) {
    return std::tie(a.first, uses[b.second], spellings[a.second]) <
           std::tie(b.first, uses[a.second], spellings[b.second]);
  });

  Column column{.spec = {.name = std::move(name), .kind = Kind::category}, .codes = std::move(cells)};
  constexpr auto no_label = std::numeric_limits<std::uint32_t>::max();
  std::vector<std::uint32_t> codes(spellings.size(), no_label);
  for (std::size_t i = 0; i < keyed.size(); ++i) {
    if (i == 0 || keyed[i].first != keyed[i - 1].first) {
      column.spec.labels.emplace_back(trimmed(spellings[keyed[i].second]));
    }
    codes[keyed[i].second] = column.missing_code() - 1;
  }
  for (std::uint32_t& cell : column.codes) {
    cell = std::min(codes[cell], column.missing_code());
    column.spec.has_missing |= cell == column.missing_code();
  }
  return column;
}

Column as_categories(const Column& column) {
  if (!column.numeric()) return column;
  std::vector<double> values = column.numbers;
  std::erase_if(values, [](double value) { return std::isnan(value); });
  std::ranges::sort(values);
  values.erase(std::ranges::unique(values).begin(), values.end());

  Column result{.spec = column.spec};
  result.spec.kind = Kind::ordered;
  for (const double value : values) result.spec.labels.push_back(format_cell(value, column.spec.kind));
  for (const double value : column.numbers) {
    const auto place = std::isnan(value) ? values.end() : std::ranges::lower_bound(values, value);
    result.codes.push_back(static_cast<std::uint32_t>(place - values.begin()));
  }
  return result;
}

void reorder(Column& column, std::span<const std::string> labels) {
  std::unordered_map<std::string, std::size_t> ranks;
  for (const std::string& label : labels) ranks.try_emplace(category_key(label), ranks.size());
  std::vector<std::pair<std::size_t, std::uint32_t>> ranked;
  for (const std::string& label : column.spec.labels) {
    const auto rank = ranks.find(category_key(label));
    if (rank == ranks.end()) {
      throw Error{"the order given for column {} leaves out {}. List every category, lowest first.",
                  in_quotes(column.spec.name), in_quotes(label)};
    }
    ranked.emplace_back(rank->second, ranked.size());
  }
  std::ranges::sort(ranked);

  std::vector<std::uint32_t> codes(ranked.size() + 1, column.missing_code());
  std::vector<std::string> sorted;
  for (const auto& [rank, code] : ranked) {
    codes[code] = static_cast<std::uint32_t>(sorted.size());
    sorted.push_back(std::move(column.spec.labels[code]));
  }
  column.spec.labels = std::move(sorted);
  for (std::uint32_t& code : column.codes) code = codes[code];
}

Table::Table(std::vector<Column> columns, std::size_t rows) : columns_{std::move(columns)}, rows_{rows} {
  index_names();
}

Table::Table(std::vector<Column> columns)
    : columns_{std::move(columns)}, rows_{columns_.empty() ? 0 : columns_.front().size()} {
  index_names();
}

void Table::index_names() {
  for (const Column& column : columns_) {
    if (!positions_.try_emplace(column.spec.name, positions_.size()).second) {
      throw Error{"two columns are named {}. Rename one of them.", in_quotes(column.spec.name)};
    }
    if (column.size() != rows_) {
      throw Error{"column {} has {}, but the table has {}.", in_quotes(column.spec.name),
                  counted(column.size(), "cell"), counted(rows_, "row")};
    }
  }
}

Rows Table::all_rows() const {
  Rows rows(rows_);
  std::iota(rows.begin(), rows.end(), 0);
  return rows;
}

Schema Table::schema() const {
  Schema schema;
  for (const Column& column : columns_) schema.push_back(column.spec);
  return schema;
}

const Column* Table::find(std::string_view name) const {
  const auto position = positions_.find(name);
  return position == positions_.end() ? nullptr : &columns_[position->second];
}

const Column& Table::at(std::string_view name) const {
  if (const Column* column = find(name)) return *column;
  std::vector<std::string> names;
  names.reserve(columns_.size());
  for (const Column& column : columns_) names.push_back(column.spec.name);
  throw Error{"the table has no column {}. {}", in_quotes(name), suggestion(name, names)};
}

Column text_column(std::string name, std::vector<std::string> cells) {
  Column column{{std::move(name), Kind::category, std::move(cells)}};
  column.codes.resize(column.spec.labels.size());
  std::iota(column.codes.begin(), column.codes.end(), 0);
  return column;
}

Column take(const Column& column, std::span<const Row> rows) {
  Column copy{.spec = column.spec};
  for (const Row row : rows) {
    if (column.numeric()) {
      copy.numbers.push_back(column.numbers[row]);
    } else {
      copy.codes.push_back(column.codes[row]);
    }
  }
  return copy;
}

Table Table::take(std::span<const Row> rows) const {
  std::vector<Column> taken;
  for (const Column& column : columns_) taken.push_back(limpid::take(column, rows));
  return {std::move(taken), rows.size()};
}

}  // namespace limpid
