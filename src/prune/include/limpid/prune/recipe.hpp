#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "limpid/core/solved.hpp"
#include "limpid/prune/fit.hpp"
#include "limpid/prune/sets.hpp"

namespace limpid {

/// What must still hold after each cut.
struct Keep {
  /// The share of training rows to solve; which ones is free to change. Without it, the loss on the test rows is kept.
  std::optional<double> quota;
  bool per_class = false;
  Standard standard;

  /// The share by which that loss may exceed the starting model's. By default half a standard error, and at least 5%.
  std::optional<double> slack;

  bool operator==(const Keep&) const = default;
};

/// How the harm of moving a weight w to a target is foreseen.
enum class Ranking {
  sensitivity,  ///< The mean over the rows of |∂L/∂w| · |w − target|.
  worst_case,   ///< Its maximum.
  magnitude,    ///< |w − target|, times the spread of what the weight multiplies.
  surgeon,      ///< To second order, with the other weights making up for it.
  ablation,     ///< By making the change and measuring the loss.
};
inline constexpr EnumNames<Ranking, 5> ranking_names{{"sensitivity", "maximum", "magnitude", "surgeon", "ablation"}};

struct Pass {
  enum class Kind { inputs, units, links, biases, fan_in, snap, ramps, steps, merge, regrow, retrain };

  Kind kind = Kind::links;

  /// The most links into a unit, or the most links to regrow.
  std::size_t count = 0;

  /// The weights to snap to. If `scaled`, a weight on a number counts for each standard deviation of it.
  std::vector<double> values;
  bool scaled = false;

  /// For a pass that has a goal: whether to reach it even where the condition then fails.
  bool anyway = false;

  Keep keep;
  Ranking ranking = Ranking::sensitivity;

  [[nodiscard]] bool has_goal() const { return kind >= Kind::fan_in && kind <= Kind::steps; }
};

struct Recipe {
  std::vector<Pass> passes;

  /// Columns that the rules must, or must not, read.
  std::vector<std::string> required;
  std::vector<std::string> forbidden;

  /// Columns that cost more than the usual 1 are removed before all else where the condition allows, dearest first.
  std::map<std::string, double> costs;

  /// 1 if a column may only raise the number, or the points, and -1 if it may only lower them.
  std::map<std::string, int> directions;

  /// Names of units, whose links in and all that feeds them are marked, or of columns, whose links out are.
  std::vector<std::string> protect;
  std::vector<std::string> freeze;

  [[nodiscard]] bool has_demands() const {
    return !required.empty() || !forbidden.empty() || !costs.empty() || !directions.empty();
  }
};

struct PruneOptions {
  /// For a table that the model has not seen; otherwise its own sets are used again.
  Shares shares;

  /// Runs of the recipe, all but the first from shaken weights. The best is kept. By default more for smaller jobs.
  std::optional<std::size_t> tries;
};

/// The network at the start, or after a pass.
struct Snapshot {
  std::size_t inputs = 0;
  std::size_t units = 0;
  std::size_t links = 0;

  /// For the first target: the share of rows solved or, for a number without a tolerance, R². NaN without rows.
  double training = 0;
  double test = 0;

  /// What the pass had to leave short of its goal: links too many, weights not snapped, or units still smooth.
  std::size_t unfinished = 0;
};

struct PruneResult {
  Model model;
  Notes notes;

  /// The start, and then one for each pass that was run.
  std::vector<Snapshot> history;
  std::optional<Snapshot> after_demands;
  std::size_t tries = 0;
  SetScores scores;
};

/// Runs the passes in order. Each changes a batch, retrains, and on failure rolls back and halves the batch.
/// Of the options, only the seed and those about rows apply, which are by default the model's own.
/// Throws Error if the condition or the constraints
/// cannot be met at the start.
[[nodiscard]] PruneResult prune(Model model, const Table& table, FitOptions options, const Recipe& recipe,
                                const PruneOptions& how = {}, const Work& work = {});

}  // namespace limpid
