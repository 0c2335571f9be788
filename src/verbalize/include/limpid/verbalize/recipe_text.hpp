#pragma once

#include <string>
#include <string_view>

#include "limpid/prune/recipe.hpp"

namespace limpid {

/// One statement to a line, or between semicolons. A recipe without passes removes inputs, units and links.
/// Throws Error with the line and column of a fault.
[[nodiscard]] Recipe parse_recipe(std::string_view text);

/// As a recipe states it.
[[nodiscard]] std::string to_text(const Pass& pass);
[[nodiscard]] std::string to_text(const Keep& keep);

}  // namespace limpid
