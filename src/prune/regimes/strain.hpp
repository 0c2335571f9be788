#pragma once

#include "workshop.hpp"

namespace limpid {

using Signals = std::vector<std::shared_ptr<const Signal>>;

/// What one smooth network on all the inputs shows about where it is under strain.
struct Strain {
  /// The few signals that it depends on most.
  Signals signals;

  /// Conditions across which its derivatives change most, and then those near which its errors gather.
  std::vector<Feature> candidates;
};

[[nodiscard]] Strain survey_strain(Workshop& shop, Random& random);

/// No regime has fewer rows.
[[nodiscard]] inline std::size_t least_regime(std::size_t rows) { return std::max<std::size_t>(25, rows / 14); }

}  // namespace limpid
