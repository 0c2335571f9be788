#pragma once

#include <optional>

#include "workshop.hpp"

namespace limpid {

/// A condition on either side of which two small networks do clearly better than one smooth network does, and than
/// the same two do when they are blended across it. The sample should be of no more than a few thousand rows.
[[nodiscard]] std::optional<Feature> find_break(Workshop& shop, std::uint64_t seed);

}  // namespace limpid
