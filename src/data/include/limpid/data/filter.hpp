#pragma once

#include <span>
#include <string>

#include "limpid/data/table.hpp"

namespace limpid {

/// The rows that pass every test. A test is `COLUMN OPERATOR VALUE`, with one of = != < <= > >=.
/// A missing cell passes only `COLUMN =` with no value. Throws Error on a test that cannot be read or that no row
/// passes.
[[nodiscard]] Rows rows_where(const Table& table, std::span<const std::string> tests);

}  // namespace limpid
