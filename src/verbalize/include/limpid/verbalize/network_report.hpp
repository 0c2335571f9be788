#pragma once

#include <string>

#include "limpid/prune/design.hpp"
#include "limpid/prune/recipe.hpp"
#include "limpid/prune/regimes.hpp"
#include "limpid/prune/study.hpp"

namespace limpid {

/// The design, any sweep, the learning curve in brief, the scores and the diagnosis.
[[nodiscard]] std::string to_text(const DesignResult& result, const Design& design);

/// A column `epoch`, and then the RMS and worst errors.
[[nodiscard]] Table curve_table(const DesignResult& result);

/// A column `units`, and then the errors.
[[nodiscard]] Table sweep_table(const DesignResult& result);

/// The size and scores after each pass.
[[nodiscard]] std::string describe_passes(const PruneResult& result, const Recipe& recipe);

/// These two are rule text, with what happened in comments above it.
[[nodiscard]] std::string to_text(const PruneResult& result, const Recipe& recipe);
[[nodiscard]] std::string to_text(const RegimesResult& result);

[[nodiscard]] std::string to_text(const StudyResult& result, const Target& target);
[[nodiscard]] Table to_table(const StudyResult& result);

}  // namespace limpid
