#pragma once

#include <string>
#include <vector>

#include "limpid/prune/fit.hpp"

namespace limpid {

struct TheoryOptions {
  static constexpr std::size_t most = 20;

  /// The most theories to report.
  std::size_t count = 5;

  /// Independent searches, which make the first generation.
  std::size_t starts = 12;
  std::size_t generations = 8;

  /// These rows only score the theories and their vote.
  double held_out = 0.25;
};

struct Theory {
  Model model;

  /// What it saves on the training rows against a constant answer, less the price of its terms; in nats a row.
  double merit = 0;
  double training_score = 0;
};

/// A condition or a syndrome that several theories have, in whatever words.
struct Recurrence {
  /// The first of them, and its unit.
  std::size_t theory = 0;
  UnitId unit{};
  std::vector<std::size_t> theories;
};

struct Dispute {
  Row row = 0;

  /// In standard spelling.
  std::string given;
  std::string vote;
  std::vector<std::string> answers;
};

struct TheoriesResult {
  /// Best first, by merit.
  std::vector<Theory> theories;

  /// The class that most of them give, with a tie going to the first class, or the mean of their numbers.
  Model vote;

  /// Each input with the theories that read it, and the parts that recur; commonest first.
  std::vector<std::pair<std::string, std::vector<std::size_t>>> inputs;
  std::vector<Recurrence> recurrences;

  /// Of all the rows, the most disputed first. Numbers are in dispute if they lie further apart than twice the vote's
  /// RMS error.
  std::vector<Dispute> disputes;
  std::size_t rows = 0;
  Notes notes;
};

/// Finds short rules for a single target that differ in the columns that they go by. Throws Error on bad input.
[[nodiscard]] TheoriesResult find_theories(const Table& table, const FitOptions& options, const TheoryOptions& how = {},
                                           const Work& work = {});

}  // namespace limpid
