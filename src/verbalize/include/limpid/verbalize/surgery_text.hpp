#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "limpid/prune/surgery.hpp"

namespace limpid {

/// Gives the model, or the compiled rule text, that a script names.
using FragmentSource = std::function<Model(const std::string& name)>;

/// Makes the edits of a script: one to a line, or between semicolons. Units go by the names that rule text shows.
/// Throws Error with the line and the reason if one is refused. See `Surgeon` for the table and the rows.
[[nodiscard]] Model run_surgery(Model model, std::string_view script, const Table* table, const FragmentSource& open,
                                std::span<const Row> rows = {});

}  // namespace limpid
