#pragma once

#include <optional>
#include <string>
#include <vector>

#include "limpid/core/training/train.hpp"
#include "limpid/prune/fit.hpp"
#include "limpid/prune/sets.hpp"

namespace limpid {

struct Design {
  /// The units in each hidden layer; empty for none. By default one layer of the suggested size.
  std::optional<std::vector<std::size_t>> layers;

  /// Whether each unit, and each output, is fed by the inputs and all earlier units.
  bool cascade = false;

  Activation activation = Activation::tanh;

  /// A factor on each unit's sum. Steeper units start further from linear.
  double slope = 1;

  /// By default L-BFGS, or Adam on large tables.
  std::optional<Method> method;
  std::optional<double> rate;
  std::size_t epochs = 300;

  /// The L2 penalty on standardised weights; by default slight.
  std::optional<double> decay;

  Standard standard;

  /// The share of training rows to solve, or the R² to reach, below which a cause is looked for.
  /// By default all rows with a tolerance or a margin, and else 0.95.
  std::optional<double> quota;

  /// Further starts from new weights, and how often each start is shaken and trained on. The best is kept.
  std::size_t restarts = 0;
  std::size_t shakes = 0;

  /// Whether to try a range of sizes, and keep the smallest that is about as good on the test rows as any.
  bool sweeps = false;

  Shares shares;

  [[nodiscard]] double aim() const { return quota.value_or(standard.is_stated() ? 1 : 0.95); }
};

/// The range of hidden units that the number of rows can support, for this many input columns.
struct SuggestedSize {
  double least = 0;
  double most = 0;
};

[[nodiscard]] SuggestedSize suggest_size(std::size_t rows, std::size_t inputs, std::size_t outputs);

struct SweepPoint {
  std::size_t units = 0;

  /// RMS errors in standard deviations of a number, or of the chances.
  double training_error = 0;
  double test_error = 0;
};

/// A likely reason why a network has not learned.
struct Cause {
  enum class Kind {
    contradictions,
    step_size,
    too_few_epochs,
    local_minimum,
    too_small,
    outliers,
    stopped_early,
    noise
  };

  Kind kind = Kind::noise;

  /// The evidence and the remedy, in a sentence or two.
  std::string text;
};

inline constexpr EnumNames<Cause::Kind, 8> cause_names{{"contradictory rows", "step size", "too few epochs",
                                                        "local minimum", "too small", "outliers", "stopped early",
                                                        "noise"}};

struct DesignResult {
  Model model;
  Notes notes;

  std::size_t inputs = 0;
  std::vector<std::size_t> layers;
  std::size_t weights = 0;
  Method method = Method::lbfgs;
  SuggestedSize suggested;
  std::vector<SweepPoint> sweep;

  /// Of the start that was kept, through its shakes, and the epoch whose weights the model has.
  std::vector<LearningCurve> curves;
  std::size_t kept_epoch = 0;

  SetScores scores;

  /// Likeliest first; empty if the quota is met.
  std::vector<Cause> causes;
};

/// Builds a dense network and trains it. Ignores the options that shape rules. Throws Error on bad input.
[[nodiscard]] DesignResult design_and_train(const Table& table, const FitOptions& options, const Design& design,
                                            const Work& work = {});

}  // namespace limpid
