#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "limpid/core/network.hpp"

namespace limpid {

/// The roots and all that feeds them, each unit after its sources. Throws Error on a cycle.
[[nodiscard]] std::vector<UnitId> feeding_order(const Network& network, std::span<const UnitId> roots);

/// How many links leave each unit on the way to the roots, by its index in the network.
[[nodiscard]] std::vector<std::size_t> count_uses(const Network& network, std::span<const UnitId> roots);

/// Each threshold, slope or set of categories on a column is a term, and so is each further use of a unit.
[[nodiscard]] std::size_t count_terms(const Network& network, std::span<const UnitId> roots);

}  // namespace limpid
