#pragma once

#include "limpid/prune/suspects.hpp"
#include "problem.hpp"

namespace limpid {

/// The groups among these rows whose first target has different classes, or numbers more than twice the tolerance
/// apart. The worst come first.
[[nodiscard]] std::vector<Contradiction> find_contradictions(const Problem& problem, std::span<const Row> rows,
                                                             double tolerance);

}  // namespace limpid
