#pragma once

#include <compare>
#include <functional>
#include <stop_token>

#include "choose.hpp"
#include "recipe/constraints.hpp"
#include "recipe/tuner.hpp"

namespace limpid {

/// A weight that a change sets to a new value.
struct Move {
  UnitId unit{};

  /// As in a `Slot`: 0 is the bias, and link i is at i + 1.
  std::size_t place = 0;
  double target = 0;
};

/// One thing that a pass could do next.
struct Change {
  /// Stays the same from round to round, so that a change which has failed is not tried again.
  using Key = std::pair<UnitId, UnitId>;

  Key key;
  std::function<void(Model&)> apply;

  /// If there are none, the change is ranked by ablation.
  std::vector<Move> moves;

  /// Lower tiers go first, and within a tier the least harm.
  double tier = 0;
  double harm = 0;
};

/// Sets each change's harm, and sorts them.
void rank(std::vector<Change>& changes, Tuner& tuner, const Model& model, const Survey& survey, Ranking ranking);

/// One run of a recipe: the model so far, and the means of changing it while a condition holds.
class Pruner {
 public:
  /// All that it is given by reference must outlive it.
  Pruner(Model start, const Problem& posed, const Sets& rows, const Recipe& recipe, std::stop_token stop);

  const Problem& problem;
  const Sets& sets;
  Model model;
  Tuner tuner;
  const Constraints constraints;

  /// The loss on the test rows that `Keep::slack` is measured from.
  Verdict reference;

  /// The L2 penalty while that loss is what is kept.
  double held_out_decay = 0.5;

  void set_condition(const Keep& keep);
  [[nodiscard]] bool holds(const Model& trial) const;
  [[nodiscard]] bool stopped() const { return stop_.stop_requested(); }

  /// The Brier score or the scaled squared error, on the test rows if they are what is kept.
  [[nodiscard]] double loss(const Model& trial) const;

  /// Retrains an edited model until the condition holds, or gives up. The stated directions hold either way.
  bool mend(Model& trial, std::size_t effort = 1);

  /// Retrains a model after a change that has to be made, for as long as that helps.
  void recover(Model& trial);

  /// Takes the edited model if it can be mended within the constraints or, with `anyway`, whether or not it can.
  bool attempt(Model trial, bool anyway = false);

  /// Lists what could be done to `model` now.
  using Proposer = std::function<std::vector<Change>(const Survey&)>;

  /// Makes changes, the least harmful first and many at a time, until they keep failing. `retier` may reorder them
  /// once they are ranked.
  void run(const Pass& pass, const Proposer& propose, const std::function<void(std::vector<Change>&)>& retier = {});

 private:
  void retrain(Model& trial, std::size_t effort);

  [[nodiscard]] std::size_t allowed_misses(std::size_t group) const;
  [[nodiscard]] bool meets_quota(std::span<const double> short_by) const;
  void shift_emphasis(std::span<const double> short_by, std::vector<float>& emphasis) const;
  [[nodiscard]] Model with_changes(std::span<const Change> changes) const;

  Keep keep_;
  std::stop_token stop_;

  /// The rows that each quota applies to, as positions among the training rows.
  std::vector<std::vector<std::size_t>> groups_;
};

}  // namespace limpid
