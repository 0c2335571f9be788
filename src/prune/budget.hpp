#pragma once

#include <cstddef>
#include <string_view>

#include "workshop.hpp"

namespace limpid {

inline constexpr std::string_view stopped_note = "The work was stopped early, so this is the best found so far.";

/// What an effort spends.
struct Budget {
  /// Larger tables are searched on this many rows.
  std::size_t rows;

  /// Folds are run until this many rows have been held out.
  std::size_t held_out_rows;
  std::size_t folds;
};

[[nodiscard]] Budget budget_for(Effort effort);

/// The options with their effort one lower if there are many classes, since each step costs their square and more.
[[nodiscard]] FitOptions affordable(const Problem& problem, FitOptions options);

[[nodiscard]] Settings settings_for(const Problem& problem, const FitOptions& options, const Work& work);

}  // namespace limpid
