#pragma once

#include "limpid/core/training/compiler.hpp"
#include "limpid/core/training/optimiser.hpp"
#include "problem.hpp"
#include "recipe/edits.hpp"

namespace limpid {

/// Gives every class target the odds that training needs, and makes its answer the likeliest class.
/// Returns whether that undid a decision.
bool make_trainable(Model& model);

/// Retrains one model after another on the same rows of a problem, which must outlive it.
/// Snapped weights are held. The models may differ as those of a `Compiler` may.
class Tuner {
 public:
  Tuner(const Model& model, const Problem& problem, const Rows& training);

  const Rows rows;
  Compiler compiler;
  Engine engine;
  Penalty penalty{.l2 = 0.5};

  /// Of the model last loaded.
  Plan plan;

  /// Compiles the model and runs it forwards; returns the loss in nats, without the penalty.
  double load(const Model& model);

  /// A few steps on the weights, and a search for what has no slope: each step's threshold, and the steepness of
  /// units whose weights are snapped.
  void retrain(Model& model, std::size_t effort = 1);

  void shake(Model& model, double reach, Random& random);

  /// Multiplies the weights of the rows from now on; none restores them.
  void emphasise(std::span<const float> factors);

  /// On the rows, or on an even sample if they are many.
  [[nodiscard]] Survey survey(const Model& model) const;

  /// A term's values, as of the latest `load`.
  [[nodiscard]] const float* values(const Term& term) const {
    return term.signal ? term.signal->values.data() : engine.values(term.node);
  }

 private:
  void place_step(Model& model, UnitId id);
  void tune_steepness(Model& model);

  const Table* table_;
  std::vector<Floats> own_weights_;
};

}  // namespace limpid
