#pragma once

#include <cstddef>
#include <cstdint>

#include "workshop.hpp"

namespace limpid {

/// In nats. A term that gains less does nothing but lengthen the text.
inline constexpr double least_gain = 0.25;

/// What a term has to gain, in nats, where no held-out rows can judge it (after Schwarz, 1978).
[[nodiscard]] double unaided_price(const Sample& sample, const Settings& settings);

/// Where a search begins. Each goes on to be regrown, and pruned back to nothing.
enum class Start {
  soft_network,  ///< A trained and contrasted network, hardened only where that is cheap.
  hard_network,  ///< The same, with every hidden unit hardened.
  nothing,
  cover,
};

/// The starts worth making with these settings, a quick one first.
[[nodiscard]] std::vector<Start> starts_for(const Sample& sample, const Settings& settings);

/// Runs one start through the stages. What it finds is in the workshop's path.
void search(Workshop& shop, Start start, std::uint64_t seed);

/// Lets each positive number target grow by factors, where a few terms then fit it clearly better,
/// and says from which error on a row is an outlier.
void choose_responses(Sample& sample, const Settings& settings);

}  // namespace limpid
