#pragma once

#include <cstddef>
#include <cstdint>

#include "workshop.hpp"

namespace limpid {

/// The models whose mean answers teach, and how far they are trusted.
struct Committee {
  std::size_t networks = 1;

  /// Rules, each grown on the rows weighted at random.
  std::size_t bags = 0;

  /// How far the truth is moved towards the committee's answers.
  float share = 0.5F;

  /// See `Settings::noise`.
  double noise = 1;

  /// See `Family::handicap`. A large committee is steadier than a few held-out rows can show.
  double handicap = 1;

  /// Larger tables teach well enough themselves.
  std::size_t most_rows = 3000;
};

[[nodiscard]] Committee committee_for(const Settings& settings);

/// Rules grown on the rows weighted at random, with terms that gain `price`. At a `spread` of 1 this is Rubin's
/// Bayesian bootstrap, which keeps every row and so the sample's bins.
[[nodiscard]] Plan bagged_rules(const Workshop& given, double spread, double price, std::uint64_t seed);

/// Rules fitted to this goal follow less of a small table's noise (distillation; Hinton et al., 2015).
[[nodiscard]] Goal taught_goal(const Sample& sample, const Settings& settings, std::uint64_t seed);

}  // namespace limpid
