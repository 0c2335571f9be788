#pragma once

#include <string>

#include "limpid/data/table.hpp"

namespace limpid {

/// Marks categories as yes/no or ordered where their words say so, and sorts them accordingly.
void recognise_scale(Column& column);

/// Why the column cannot serve as an input: it is empty, constant, an identifier or free text. Empty if it can.
[[nodiscard]] std::string reason_to_set_aside(const Column& column);

}  // namespace limpid
