#pragma once

#include <cstdint>
#include <vector>

#include "workshop.hpp"

namespace limpid {

// Each stage that returns a draft returns it fitted, and offers those that it passes through to the workshop's path.

/// Leaves that show the most promising columns to a dense network, best first.
[[nodiscard]] std::vector<std::shared_ptr<const Signal>> encode_columns(Workshop& shop);

/// A dense network with a strong penalty, of which L1 is `sparsity` times the root of the rows.
/// It is no draft: its units are not split into sums and gates.
[[nodiscard]] Plan train_teacher(Workshop& shop, double sparsity, std::uint64_t seed);

/// Trains a dense network, cutting its weakest links as it goes, until about `links` remain.
[[nodiscard]] Draft train_network(Workshop& shop, std::size_t links, std::uint64_t seed);

/// Covers one output's rows with "all of" syndromes that are nearly free of other rows. Finds logic that the network
/// passes over where a weighted sum does almost as well. With `inverted`, covers the rows that are not the output's.
[[nodiscard]] Draft cover(Workshop& shop, bool inverted);

/// Cuts the terms that cost least, retraining the rest, until at most `terms` remain.
[[nodiscard]] Draft contrast(Workshop& shop, Draft draft, std::size_t terms);

/// Turns each weighted hidden unit into "at least m of these conditions". In the logic form, slopes become thresholds
/// too.
[[nodiscard]] Draft harden_all(Workshop& shop, const Draft& draft);

/// The same, but only for the units where a step costs less than the terms that it saves.
[[nodiscard]] Draft harden_some(Workshop& shop, Draft draft);

/// Adds and exchanges terms and members of syndromes while they pay their price, up to `terms`.
[[nodiscard]] Draft regrow(Workshop& shop, Draft draft, std::size_t terms);

/// Moves each threshold, and each category of each set, to where the loss is least.
[[nodiscard]] Draft retune(Workshop& shop, Draft draft);

}  // namespace limpid
