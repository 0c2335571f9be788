#pragma once

// Which few scales determine the others, for a group and for each person. Errors are root mean squares in scale points,
// over the scales that are restored. Scales are indices into the study's, ascending.

#include "limpid/core/model.hpp"
#include "limpid/data/work.hpp"
#include "limpid/semantic/classical.hpp"

namespace limpid::semantic {

/// On ratings that no part of the model, nor the choice of its scales, has seen.
struct HeldOutErrors {
  double network = missing_number;
  /// Least squares on the best scales for it, and the training mean of the scales that the network restores.
  double linear = missing_number;
  double mean_only = missing_number;
  /// The shares of the network's errors that are at most 1 and 2 points.
  double within_one = missing_number;
  double within_two = missing_number;
};

struct StandIn {
  std::size_t scale = 0;
  std::size_t stand_in = 0;
  /// The share by which the fitted error then rises.
  double cost = 0;
};

struct ScaleSet {
  std::vector<std::size_t> scales;
  /// Fitted to all the ratings; it has a target for each of the other scales.
  Model model;
  bool is_curved = false;
  double fitted_error = 0;
  /// NaN where the study has too few concepts, or people.
  HeldOutErrors new_concepts;
  HeldOutErrors new_people;
  /// By scale: the share of resamples whose best set of this size has it. Empty for large sets.
  std::vector<double> chosen;
  /// For each of its scales, the best few.
  std::vector<StandIn> stand_ins;

  /// For new concepts if that is known.
  [[nodiscard]] const HeldOutErrors& errors() const {
    return std::isnan(new_concepts.network) ? new_people : new_concepts;
  }
};

struct Misfit {
  std::size_t notion = 0;
  double error = 0;
  /// The scale that is furthest off, with what was given and what was expected.
  std::size_t scale = 0;
  double given = 0;
  double expected = 0;
};

/// Errors are on concepts that were held out from the person's model and from the group's.
struct Individual {
  std::size_t person = 0;
  double group_error = missing_number;
  double personal_error = missing_number;
  /// Least squares on this person's ratings alone.
  double alone_error = missing_number;
  /// Whether the personal network is better by more than a standard error. If not, the scales are the group's
  /// and there is no model.
  bool has_own_space = false;
  std::vector<std::size_t> scales;
  std::optional<Model> model;
  /// By scale: the share of folds in which the personal network kept it.
  std::vector<double> chosen;
  /// Worst first.
  std::vector<Misfit> misfits;
  std::size_t cluster = 0;
};

struct Individuals {
  std::size_t size = 0;
  /// Those with enough concepts.
  std::vector<Individual> people;
  /// Over all their ratings.
  double group_error = missing_number;
  double personal_error = missing_number;
  double alone_error = missing_number;
  /// By how their scales correlate; 1 unless the clusters beat those of shuffled people.
  std::size_t clusters = 1;
  double silhouette = missing_number;
};

struct SpaceOptions {
  /// The largest set to try. By default 8, or with a tolerance as many as it takes, up to 30.
  std::optional<std::size_t> most;
  /// The held-out error that is good enough. By default 10% above the least of any set tried.
  std::optional<double> tolerance;
  /// The size of people's own sets, and of the one that is shown.
  std::size_t personal = 3;
  /// A set to judge besides.
  std::vector<std::size_t> named;
  std::uint64_t seed = 0;
};

struct Spaces {
  /// Of 1, 2, ... scales; empty if there are too few ratings.
  std::vector<ScaleSet> sets;
  std::optional<ScaleSet> named;
  double tolerance = missing_number;
  /// The size of the smallest set that is within it, and better than the mean.
  std::optional<std::size_t> smallest;
  /// How rows were held out and resampled, in words.
  std::string concept_folds;
  std::string people_folds;
  std::size_t resamples = 0;
  Individuals individuals;
  Notes notes;
};

/// The same at any thread count. Throws Error if it is stopped.
[[nodiscard]] Spaces find_spaces(const Study& study, const SpaceOptions& options, const Work& work = {});

}  // namespace limpid::semantic
