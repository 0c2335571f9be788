#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "choose.hpp"
#include "limpid/data/split.hpp"

namespace limpid {

[[nodiscard]] SplitOptions split_options(const Problem& problem, const FitOptions& options);

/// As many folds as the effort pays for, and in `description` how they were made. Throws Error if there can be none.
[[nodiscard]] std::vector<Split> splits_for(const Problem& problem, const FitOptions& options,
                                            std::string& description);

/// Fills in the score of a constant answer on the folds' rows.
void set_baseline(Estimate& estimate, const Problem& problem, std::size_t target, std::span<const HeldOut> folds);

/// For each target, from the folds' rows taken together.
[[nodiscard]] std::vector<Estimate> estimates_on(const Problem& problem, std::span<const HeldOut> folds);

/// What a procedure made of all the rows, and of each fold's training rows.
struct Validated {
  std::vector<Model> models;
  Notes notes;

  /// Those that finished.
  std::vector<Split> splits;
  std::vector<std::vector<Model>> folds;
  std::string description;

  /// A fold that made fewer models stands in with its last.
  [[nodiscard]] std::vector<HeldOut> held_out(std::size_t index) const;
};

/// Makes one or more models from the rows of a problem, and from no others.
using Procedure = std::function<std::vector<Model>(const Problem& part, std::uint64_t seed, Notes& notes)>;

/// Repeats the whole procedure in each fold, so that none of its choices flatters the score.
/// It is run on all the rows too, unless the caller has what it made of them.
[[nodiscard]] Validated cross_validate(const Problem& problem, const FitOptions& options, const Work& work,
                                       const Procedure& procedure, std::vector<Model> on_all_rows = {});

/// Calibrates a model by its folds, applies the options' decision, and records what it was fitted to.
/// Estimates that `measured` lacks, or that the decision outdates, come from the folds.
[[nodiscard]] Model conclude(Model model, const Problem& problem, const FitOptions& options,
                             std::span<const HeldOut> folds, Measurements measured);

}  // namespace limpid
