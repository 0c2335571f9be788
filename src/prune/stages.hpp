#pragma once

#include <cstdint>
#include <vector>

#include "workshop.hpp"

namespace limpid {

// Each stage returns a compact, fitted draft, and offers those that it passes through to the workshop's path.

/// Trains a dense network, cutting its weakest links as it goes, until about `links` remain.
[[nodiscard]] Draft train_network(Workshop& shop, std::size_t links, std::uint64_t seed);

/// Cuts the terms that cost least, retraining the rest, until at most `terms` remain.
[[nodiscard]] Draft contrast(Workshop& shop, Draft draft, std::size_t terms);

/// Turns each weighted hidden unit into "at least m of these conditions". With `all` false, only where that loses
/// nothing. In the logic form, slopes become thresholds too.
[[nodiscard]] Draft harden(Workshop& shop, Draft draft, bool all);

/// Adds and exchanges terms and members of syndromes while they pay their price, up to `terms`.
[[nodiscard]] Draft regrow(Workshop& shop, Draft draft, std::size_t terms);

/// Moves each threshold, and each category of each set, to where the loss is least.
[[nodiscard]] Draft retune(Workshop& shop, Draft draft);

}  // namespace limpid
