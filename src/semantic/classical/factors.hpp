#pragma once

#include "limpid/semantic/classical.hpp"

namespace limpid::semantic {

/// Tucker's congruences between the components of two parts of a study. Empty if either has too few rows.
[[nodiscard]] std::vector<double> congruences(const Study& first, const Study& second, const Factors& whole);

}  // namespace limpid::semantic
