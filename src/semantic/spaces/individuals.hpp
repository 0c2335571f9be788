#pragma once

#include "limpid/semantic/spaces.hpp"
#include "spaces/restorer.hpp"

namespace limpid::semantic {

/// The group's network of one size, and the rows that it has and has not seen.
struct GroupFit {
  Split split;
  Restorer restorer;
  Model model;
};

/// The folds hold out concepts; `whole` has seen every row.
[[nodiscard]] Individuals find_individuals(const Ratings& ratings, std::span<const GroupFit> folds,
                                           const GroupFit& whole, std::uint64_t seed, const std::stop_token& stop);

}  // namespace limpid::semantic
