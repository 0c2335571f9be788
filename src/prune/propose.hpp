#pragma once

#include <optional>
#include <vector>

#include "workshop.hpp"

namespace limpid {

/// A term that waits, cut, in the plan.
struct Candidate {
  Slot slot;

  /// The term that it is a variant of.
  std::optional<Slot> rival;

  /// For the caller: its weight's index in a neighbourhood.
  std::size_t index = 0;
};

/// Adds the most promising new terms to the compact plan of a draft with this many terms: conditions, slopes,
/// further uses of its sums, and variants of its syndromes with one more member.
[[nodiscard]] std::vector<Candidate> propose(Workshop& shop, Plan& plan, std::size_t terms);

}  // namespace limpid
