#pragma once

#include <unordered_map>

#include "limpid/data/written.hpp"

namespace limpid {

/// Appends cells to a column, and keeps each spelling once.
class WrittenBuilder {
 public:
  explicit WrittenBuilder(std::string name) : column{std::move(name)} {}

  void add(const std::string& cell, std::size_t times = 1) {
    const auto [entry, is_new] = codes_.try_emplace(cell, column.spellings.size());
    if (is_new) column.spellings.push_back(cell);
    column.cells.insert(column.cells.end(), times, entry->second);
  }

  WrittenColumn column;

 private:
  std::unordered_map<std::string, std::uint32_t> codes_;
};

[[nodiscard]] inline WrittenTable finished(std::vector<WrittenBuilder> builders) {
  WrittenTable table;
  for (WrittenBuilder& builder : builders) table.push_back(std::move(builder.column));
  return table;
}

}  // namespace limpid
