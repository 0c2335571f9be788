#pragma once

#include <string>

#include "limpid/data/table.hpp"

namespace limpid {

/// The table as CSV, with numbers in full precision. Text that a spreadsheet would run as a formula
/// gets an apostrophe in front.
[[nodiscard]] std::string to_csv(const Table& table);

}  // namespace limpid
