#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "limpid/data/dates.hpp"
#include "limpid/data/error.hpp"
#include "limpid/data/table.hpp"

namespace limpid {

/// Why an ignored column is set aside.
inline constexpr std::string_view ignored_on_request = "it is ignored on request";

struct ReadOptions {
  /// Empty means UTF-8. A byte-order mark overrides it.
  std::string encoding;

  /// Settle what the file leaves open: whether 1,234 has a decimal comma, and which of 03/04/2020 is the day.
  std::optional<char> decimal_mark;
  std::optional<DateOrder> date_order;

  /// Spellings of a missing value besides the usual ones.
  std::vector<std::string> missing;

  /// Kinds that replace the inferred ones. Such a column is never set aside unasked.
  std::map<std::string, Kind> kinds;

  /// Categories from lowest to highest.
  std::map<std::string, std::vector<std::string>> orders;

  /// Columns to set aside.
  std::vector<std::string> ignored;

  /// If given, the other columns are not read, so nothing in them can be an error.
  std::optional<std::vector<std::string>> only;

  bool operator==(const ReadOptions&) const = default;
};

/// Reads a CSV file, finding its delimiter, its header row and the kind of each column.
/// Throws Error, naming the place and the remedy, rather than guess.
[[nodiscard]] Table read_table(const std::filesystem::path& path, const ReadOptions& options, Notes& notes);

}  // namespace limpid
