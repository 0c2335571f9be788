#pragma once

#include <optional>
#include <span>
#include <vector>

#include "limpid/core/model.hpp"
#include "problem.hpp"

namespace limpid {

/// Weighted sums over some rows for one target, which can be added up across folds.
struct Tally {
  double weight = 0;
  double squared_weight = 0;

  /// A row's error is 1 for a wrong class, or the square of a number's error in units of the target's spread.
  double error = 0;
  double squared_error = 0;

  /// Numbers only, in those same units.
  double truth = 0;
  double squared_truth = 0;

  void add(double row_weight, double row_error);

  /// Returns the row's error; 0, and nothing is added, if its truth is missing.
  double add_number(const Problem& problem, const TargetColumn& target, Row row, double answer);
};

struct Verdict {
  /// The mean Brier score or squared error, with balancing, averaged over the targets. It tells sizes apart with much
  /// less noise than counting mistakes does.
  double loss = 0;

  std::vector<Tally> tallies;

  /// Of the loss; `pooled` leaves it out.
  double standard_error = 0;
};

[[nodiscard]] Verdict judge(const Problem& problem, const Model& model, std::span<const Row> rows);

/// A model, and rows that it has not seen.
struct HeldOut {
  const Model* model;
  std::span<const Row> rows;

  /// Those that it has.
  std::span<const Row> training;
};

/// For the first target: the weighted share of rows that are solved or, for a number without a tolerance, R².
[[nodiscard]] double score_of(const Problem& problem, const Model& model, std::span<const Row> rows,
                              std::optional<double> tolerance = std::nullopt);

/// The sizes that are compared, up to `most`: every small one, and then about a fifth more each time.
[[nodiscard]] std::vector<std::size_t> size_ladder(std::size_t most);

/// The folds' verdicts at one size, as one.
[[nodiscard]] Verdict pooled(std::span<const Verdict> folds);

/// Accuracy or R², with its standard error.
[[nodiscard]] Estimate to_estimate(const Tally& tally, Task task);

/// One size of one family, as the fit to all rows and each fold found it.
struct Contender {
  std::size_t terms = 0;

  /// The held-out loss to be expected from the training loss and the number of terms alone.
  double expected_loss = 0;

  std::vector<Verdict> folds;
};

/// One family of drafts at each size of the ladder.
struct Family {
  std::vector<Contender> sizes;

  /// Its held-out loss is multiplied by this when families are compared.
  double handicap = 1;
};

struct Contest {
  std::vector<Family> families;

  /// The loss that each doubling of the terms has to save.
  double thrift = 0;
};

struct Choice {
  std::size_t family = 0;
  std::size_t size = 0;
};

/// The best held-out loss, once the terms have paid for themselves. One fold may be left out.
[[nodiscard]] Choice choose(const Contest& contest, std::optional<std::size_t> without_fold = std::nullopt);

/// Each fold's verdict on what the other folds would have chosen, so that choosing does not flatter the estimate.
[[nodiscard]] Verdict verdict_on_choosing(const Contest& contest);

}  // namespace limpid
