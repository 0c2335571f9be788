#pragma once

#include <cstddef>

#include "limpid/core/model.hpp"

namespace limpid {

/// 1 for a model without refinements.
[[nodiscard]] std::size_t count_levels(const Model& model);

/// The model with its levels up to this one, and what was measured for them. Throws Error if there is no such level.
[[nodiscard]] Model up_to_level(Model model, std::size_t level);

/// Lets a linear unit add to an output from `level` on.
void attach_level(Network& network, UnitId output, UnitId addition, std::size_t level);

}  // namespace limpid
