#pragma once

#include "problem.hpp"

namespace limpid {

/// `fit` with levels. Each is searched for with the points of the earlier ones held as they are.
[[nodiscard]] Model fit_levels(Problem problem, const FitOptions& options, const Work& work, Notes& notes);

}  // namespace limpid
