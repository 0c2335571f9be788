#pragma once

#include <optional>
#include <vector>

#include "limpid/prune/fit.hpp"

namespace limpid {

struct RegimesResult {
  /// With regimes, each output adds up a score for each regime, times the condition for it. Without, the rules of
  /// `fit`.
  Model model;

  /// The conditions, as units of the model; empty if the dependence keeps one form.
  std::vector<UnitId> conditions;

  /// For comparison: one set of rules for all rows, sized in the same way.
  std::size_t single_terms = 0;
  std::optional<Estimate> single_estimate;
  Notes notes;
};

/// Finds up to four regions in which a single target depends on the inputs in different ways, and fits rules in each.
/// Throws Error on bad input.
[[nodiscard]] RegimesResult find_regimes(const Table& table, const FitOptions& options, const Work& work = {});

}  // namespace limpid
