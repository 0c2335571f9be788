#pragma once

#include <cstddef>
#include <cstdint>

#include "workshop.hpp"

namespace limpid {

/// How many independent starts a search has at this effort.
[[nodiscard]] std::size_t count_starts(const Settings& settings);

/// Runs one start through all the stages, and returns the best draft of each size that it met.
[[nodiscard]] Path search(const Sample& sample, const Settings& settings, std::size_t start, std::uint64_t seed);

/// Lets each positive number target grow by factors, where a few terms then fit it clearly better.
void choose_responses(Sample& sample, const Settings& settings);

/// Retunes and refits a draft on another sample of the same problem, given where its columns are there.
[[nodiscard]] Draft carry_over(Workshop& shop, Plan plan, std::span<const std::size_t> columns);

}  // namespace limpid
