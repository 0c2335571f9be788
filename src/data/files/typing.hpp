#pragma once

#include <optional>

#include "csv_cells.hpp"
#include "limpid/data/table.hpp"
#include "limpid/files/read_table.hpp"

namespace limpid {

/// The decimal mark, if this column can be read as numbers in one way only.
[[nodiscard]] std::optional<char> evident_decimal_mark(const RawColumn& raw, const ReadOptions& options);

/// Gives the column the kind that `options` ask for, or else the one that its cells show.
/// `decimal_mark` is that of the file, for cells that could have either.
[[nodiscard]] Column to_column(RawColumn raw, const ReadOptions& options, std::optional<char> decimal_mark,
                               Notes& notes);

}  // namespace limpid
