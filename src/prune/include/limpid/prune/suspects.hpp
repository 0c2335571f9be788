#pragma once

#include <optional>
#include <string>
#include <vector>

#include "limpid/prune/fit.hpp"

namespace limpid {

struct Suspect {
  Row row = 0;

  /// From 0 to 1; rows are flagged from a half up.
  double suspicion = 0;
  bool flagged = false;

  /// In standard spelling. No model that gave an expected value has seen the row.
  std::string given;
  std::string expected;

  /// What the probabilistic network alone expects.
  std::string second_opinion;
  std::string reason;

  /// After the leave-one-out test: the share by which the error on other rows changes when this one is dropped.
  std::optional<double> error_change;
};

/// Rows with the same inputs and different answers.
struct Contradiction {
  /// In order of their answers.
  Rows rows;

  /// How many of them no model can solve.
  std::size_t unsolvable = 0;

  /// For a number: the squared error that remains at best, in variances of the target.
  double squares = 0;
};

struct SuspectOptions {
  /// Whether to run the leave-one-out test on the most suspect rows.
  bool leaves_one_out = false;
};

struct SuspectsResult {
  /// Every row, most suspect first.
  std::vector<Suspect> suspects;
  std::vector<Contradiction> contradictions;

  Task task = Task::classes;

  /// Accuracy or R² on rows that were held out: of all the models together, and of the probabilistic network.
  double score = 0;
  double parzen_score = 0;
  Notes notes;
};

/// Ranks the rows by how far models that have not seen them disagree with them. For a single target.
/// Ignores the options that shape rules. Throws Error on bad input.
[[nodiscard]] SuspectsResult find_suspects(const Table& table, const FitOptions& options,
                                           const SuspectOptions& how = {}, const Work& work = {});

struct ExclusionOptions {
  /// The table counts as learned when rules solve this share of the rows that are kept.
  double quota = 0.99;

  /// How far off a number may be; by default three times its usual error.
  std::optional<double> tolerance;
};

struct ExclusionStep {
  std::size_t excluded = 0;

  /// The shortest rules that reach the quota or, if none do, those that come nearest.
  std::size_t terms = 0;
  double solved = 0;
  bool learned = false;

  /// On all held-out rows, hard ones too, with the ranking repeated in each fold.
  std::optional<Estimate> estimate;
};

/// Where the excluded rows gather.
struct Cluster {
  /// Answers "yes" inside it.
  Model rule;

  /// All the rows inside, excluded or not.
  Rows rows;
  std::size_t excluded_inside = 0;
};

struct ExclusionResult {
  std::vector<ExclusionStep> steps;

  /// Of the last step, hardest first, and its rules.
  Rows excluded;
  Model model;

  std::size_t rows = 0;
  std::optional<double> tolerance;
  std::optional<Cluster> cluster;
  Notes notes;
};

/// Excludes the hardest rows step by step until the rest can be learned, and looks for a rule that describes them.
[[nodiscard]] ExclusionResult exclude_hard_rows(const Table& table, const FitOptions& options,
                                                const ExclusionOptions& how = {}, const Work& work = {});

/// A copy of the table in which these rows have a class of their own.
[[nodiscard]] Table with_new_class(const Table& table, const std::string& target, std::span<const Row> rows,
                                   const std::string& label);

}  // namespace limpid
