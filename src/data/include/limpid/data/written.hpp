#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

namespace limpid {

/// A column as its file spells it, before it is given any meaning.
struct WrittenColumn {
  std::string name;
  /// What the file says that it holds, and what its codes stand for; often nothing.
  std::string label;
  std::map<std::string, std::string> value_labels;
  std::vector<std::string> spellings;
  /// Indices into the spellings. An empty one is a missing value.
  std::vector<std::uint32_t> cells;

  [[nodiscard]] const std::string& at(std::size_t row) const { return spellings[cells[row]]; }
};

/// The first column of a folder's table, which holds the name of each row's file.
inline constexpr std::string_view file_column = "file";

/// Columns of equal length.
using WrittenTable = std::vector<WrittenColumn>;

}  // namespace limpid
