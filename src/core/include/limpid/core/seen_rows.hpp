#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "limpid/data/table.hpp"

namespace limpid {

/// Which rows of which table a model was fitted to. The table is known by checksums; no cell is kept.
struct SeenRows {
  std::size_t table_rows = 0;
  std::map<std::string, std::uint64_t> checksums;

  /// Runs of rows: the first, and one past the last.
  std::vector<std::pair<Row, Row>> runs;

  /// If only some rows were seen, `checksums` depend on their order, and these do not.
  std::map<std::string, std::uint64_t> unordered_checksums;

  /// Whether the rows only decided when to stop, and were not trained on.
  bool held_out = false;

  bool operator==(const SeenRows&) const = default;
};

/// `rows` are in ascending order; `columns` identify the table.
[[nodiscard]] SeenRows record_seen(const Table& table, std::span<const Row> rows, std::span<const std::string> columns);

/// For each row, whether a record names it. A recorded table is recognised when saved in another way, with more
/// columns, with rows appended, or with cells changed in under half of its columns. In another order, any of its rows
/// may be one that was seen, so all count as such.
[[nodiscard]] std::vector<bool> find_seen(std::span<const SeenRows> records, const Table& table);

/// The same without the rows that were held out.
[[nodiscard]] std::vector<bool> find_trained(std::vector<SeenRows> records, const Table& table);

}  // namespace limpid
