#include "limpid/core/seen_rows.hpp"

#include <algorithm>
#include <bit>

#include "limpid/data/decimal.hpp"
#include "limpid/data/random.hpp"
#include "limpid/data/text.hpp"

namespace limpid {
namespace {

std::uint64_t hash_number(double value) {
  return std::isnan(value) ? 0 : scramble(std::bit_cast<std::uint64_t>(value + 0.0) + 1);
}

/// A number hashes alike whether it was read as a number or as a category.
std::uint64_t hash_label(const std::string& label) {
  if (const auto number = parse_number(label)) return hash_number(*number);
  std::uint64_t hash = 1;
  for (const unsigned char byte : category_key(label)) hash = scramble(hash + byte);
  return hash;
}

bool is_partial(const SeenRows& record) {
  return record.runs != std::vector<std::pair<Row, Row>>{{0, record.table_rows}};
}

std::uint64_t checksum(const Column& column, const SeenRows& record, bool order_matters) {
  std::vector<std::uint64_t> labels(column.spec.labels.size() + 1);
  std::ranges::transform(column.spec.labels, labels.begin(), hash_label);
  std::uint64_t sum = 0;
  for (Row row = 0; row < record.table_rows; ++row) {
    const std::uint64_t cell = column.numeric() ? hash_number(column.numbers[row]) : labels[column.codes[row]];
    sum += order_matters ? scramble(cell + row) : cell;
  }
  return sum;
}

}  // namespace

SeenRows record_seen(const Table& table, std::span<const Row> rows, std::span<const std::string> columns) {
  SeenRows record{.table_rows = table.rows()};
  for (const Row row : rows) {
    if (record.runs.empty() || record.runs.back().second != row) record.runs.emplace_back(row, row);
    ++record.runs.back().second;
  }
  for (const std::string& name : columns) {
    record.checksums[name] = checksum(table.at(name), record, is_partial(record));
    if (is_partial(record)) record.unordered_checksums[name] = checksum(table.at(name), record, false);
  }
  return record;
}

std::vector<bool> find_seen(std::span<const SeenRows> records, const Table& table) {
  std::vector<bool> seen(table.rows());
  for (const SeenRows& record : records) {
    // Rows whose cells were corrected in some columns, or of which only some columns were read, are the same rows.
    const auto matches = [&](const std::map<std::string, std::uint64_t>& checksums, bool order_matters) {
      const std::size_t matching = std::ranges::count_if(checksums, [&](const auto& entry) {
        const Column* column = table.find(entry.first);
        return column != nullptr && checksum(*column, record, order_matters) == entry.second;
      });
      const std::size_t present =
          std::ranges::count_if(checksums, [&](const auto& entry) { return table.find(entry.first) != nullptr; });
      return 2 * matching > checksums.size() || (matching == present && present > (order_matters ? 0 : 1));
    };
    if (table.rows() < record.table_rows) continue;
    if (matches(record.checksums, is_partial(record))) {
      for (const auto& [first, end] : record.runs) std::fill(seen.begin() + first, seen.begin() + end, true);
    } else if (matches(record.unordered_checksums, false)) {
      std::fill_n(seen.begin(), record.table_rows, true);
    }
  }
  return seen;
}

std::vector<bool> find_trained(std::vector<SeenRows> records, const Table& table) {
  std::erase_if(records, [](const SeenRows& record) { return record.held_out; });
  return find_seen(records, table);
}

}  // namespace limpid
