#pragma once

#include <map>
#include <stop_token>

#include "draft.hpp"
#include "limpid/core/training/optimiser.hpp"

namespace limpid {

/// What the stages of a search need to know.
struct Settings {
  Form form = Form::rules;
  Effort effort = Effort::normal;
  std::set<Stage> without;

  /// The largest draft worth building.
  std::size_t most_terms = 40;

  /// Sets `Workshop::price`: a term in a draft of size s has to gain about this many nats for each s rows.
  double thrift = 0;

  /// How much of the truth's noise the goal still has; it scales charges, prices and the penalty.
  double noise = 1;

  std::stop_token stop;

  [[nodiscard]] bool has(Stage stage) const { return !without.contains(stage); }
};

/// The loss near a draft, with the slot of each of its weights.
struct Neighbourhood {
  std::vector<Slot> slots;
  Quadratic quadratic;

  /// Sets the plan's weights to the quadratic's.
  void apply(Plan& plan) const;
};

/// One thread's tools for working on one sample. The sample and the goal must outlive it.
class Workshop {
 public:
  /// Works towards the sample's own goal, unless it is given another for the same rows.
  Workshop(const Sample& rows, Settings chosen, const Goal* other_goal = nullptr);

  const Sample& sample;
  const Goal& goal;
  const Settings settings;
  const Penalty penalty;
  Engine engine;

  /// The best drafts that this workshop has made.
  Path path;

  /// Rounds of regrowing so far; each takes up other terms than the last.
  std::size_t turns = 0;

  /// By column; empty while all are scanned in every round.
  std::vector<bool> promising_columns;

  /// Columns from which no new term is taken.
  std::set<std::size_t> banned_columns;

  [[nodiscard]] bool stopped() const { return settings.stop.stop_requested(); }

  [[nodiscard]] std::shared_ptr<const Leaf> leaf(const Feature& feature);

  /// The draft without terms.
  [[nodiscard]] Draft constant();

  [[nodiscard]] Extent extent(const Plan& plan) const;

  /// What one leaf adds to the plan's charge.
  [[nodiscard]] double charge(const Plan& plan, Slot leaf) const;

  /// Fits the weights, and leaves the structure and slots as they are.
  [[nodiscard]] Draft refit(Plan plan, std::size_t iterations = 8);

  /// Simplifies the structure, refits if that changed anything, and offers the result to the path.
  [[nodiscard]] Draft keep(Draft draft);

  /// Loads the plan into the engine and runs it forwards; returns the loss with the penalty.
  double run(const Plan& plan);

  /// A term's values, as of the latest `run`.
  [[nodiscard]] const float* values(const Term& term) const {
    return term.signal ? term.signal->values.data() : engine.values(term.node);
  }

  /// Every weight starts held.
  [[nodiscard]] Neighbourhood neighbourhood(const Plan& plan);

  /// The same with the plan's weights taken as the best, and with some drag on moving far from them.
  [[nodiscard]] Neighbourhood settled_neighbourhood(const Plan& plan);

  /// The least gain, in nats, that makes one more term worth trying in a draft of this size.
  [[nodiscard]] double price(std::size_t terms) const;

 private:
  Draft constant_;
  std::map<Feature, std::shared_ptr<const Leaf>> leaves_;
};

}  // namespace limpid
