#pragma once

#include <optional>
#include <vector>

#include "limpid/core/model.hpp"
#include "limpid/data/split.hpp"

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

/// Throws Error if the shares leave too few rows to train on.
[[nodiscard]] Sets divide(const Rows& rows, const SplitOptions& how, const Shares& shares);

/// The rows that the model was trained on, those that only steered it, and those that it has not seen.
[[nodiscard]] Sets sets_by_record(const Model& model, const Table& table, const Rows& rows);

/// Rows whose part was settled beforehand, so that many models can be compared on them. Each list ascends.
struct Reserved {
  /// No model is trained on these. They replace the rows that a method would hold out by `Shares`.
  Rows test;
  /// Nothing looks at these.
  Rows sealed;
  /// Hard rows, which leave training but are still scored when their fold is held out.
  Rows excluded;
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
