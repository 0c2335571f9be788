#pragma once

#include "limpid/core/model.hpp"
#include "workshop.hpp"

namespace limpid {

/// Orients and rounds a draft, and writes it as a network with targets. The schema is left empty,
/// and the odds are those of the fit: uncalibrated, and for balanced classes if those were asked for.
[[nodiscard]] Model to_model(Workshop& shop, const Draft& draft);

}  // namespace limpid
