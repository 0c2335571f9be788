#pragma once

#include <string>
#include <vector>

#include "limpid/data/named.hpp"

namespace limpid {

enum class Kind { number, date, category, ordered, yes_no };
inline constexpr EnumNames<Kind, 5> kind_names{{"number", "date", "category", "ordered", "yes/no"}};

[[nodiscard]] constexpr bool is_numeric(Kind kind) { return kind == Kind::number || kind == Kind::date; }

/// What a column holds, without its cells.
struct ColumnSpec {
  std::string name;
  Kind kind = Kind::number;

  /// The categories; lowest first if ordered, and no before yes. Empty if they are not known.
  std::vector<std::string> labels;

  /// Why the column is not used as an input; empty if it is.
  std::string set_aside;

  bool has_missing = false;

  /// Spellings, such as -999, that were declared to mean a missing value.
  std::vector<std::string> missing_spellings;

  bool operator==(const ColumnSpec&) const = default;
};

using Schema = std::vector<ColumnSpec>;

}  // namespace limpid
