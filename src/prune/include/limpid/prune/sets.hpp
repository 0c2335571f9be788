#pragma once

#include <optional>
#include <vector>

#include "limpid/data/table.hpp"

namespace limpid {

/// The shares of the rows that are kept from training.
struct Shares {
  /// These decide when to stop and what to keep.
  double test = 0.15;

  /// These decide nothing, so only their score is a fair forecast.
  double confirmation = 0.15;
};

struct Sets {
  Rows training;
  Rows test;
  Rows confirmation;
};

struct SetScore {
  std::size_t rows = 0;

  /// For each target: accuracy or R², and for a number its RMS error.
  std::vector<double> scores;
  std::vector<double> rms_errors;

  /// Where a tolerance or a margin was stated.
  std::optional<double> solved;
};

struct SetScores {
  SetScore training;
  SetScore test;
  SetScore confirmation;
};

}  // namespace limpid
