#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "limpid/core/network.hpp"
#include "limpid/core/seen_rows.hpp"
#include "limpid/data/schema.hpp"
#include "limpid/data/split.hpp"

namespace limpid {

inline constexpr std::size_t most_levels = 20;

enum class Task { classes, numbers };
inline constexpr EnumNames<Task, 2> task_names{{"classes", "numbers"}};

/// A number that grows by factors: `base`, doubled for every `doubling` points, and at most `most`.
struct Growth {
  double base = 1;
  double doubling = 1;
  double most = 1;

  bool operator==(const Growth&) const = default;
};

/// How points become chances.
struct Odds {
  /// The points that double the odds.
  double doubling = 1;

  /// With a cut-off: the points at which both classes are equally likely.
  double even_at = 0;

  /// Without one: a factor on the odds of each class; empty if all are 1.
  std::vector<double> factors;

  bool operator==(const Odds&) const = default;
};

inline constexpr std::string_view undecided_label = "undecided";

/// How the points of the output units become an answer.
struct Target {
  std::string name;
  Task task = Task::classes;
  std::vector<std::string> classes;

  /// Linear units that nothing else uses. One for a number. One for two classes: the second class is the answer from
  /// `cutoff` points up. Otherwise one for each class: the most points win, and a tie goes to the first.
  std::vector<UnitId> outputs;
  double cutoff = 0;

  std::optional<Growth> growth;
  std::optional<Odds> odds;

  /// For an if-then list (see `if_then_list`), in place of odds: the chance, in percent, that each rule's answer
  /// is right, and last that of "otherwise".
  std::vector<double> certainties;

  /// A class that leads the cut-off or the runner-up by fewer points is given as `undecided_label`.
  double least_lead = 0;

  /// The index of the class that has this label in any spelling; past the last if none has.
  [[nodiscard]] std::size_t find_class(std::string_view label) const;

  [[nodiscard]] bool has_cutoff() const { return task == Task::classes && outputs.size() == 1; }
  [[nodiscard]] bool has_chances() const { return odds || !certainties.empty(); }

  bool operator==(const Target&) const = default;
};

/// Accuracy or R² on rows that the measured models had not seen.
struct Estimate {
  double score = 0;
  double standard_error = 0;

  /// Accuracy of the commonest class, or R² of the training mean.
  double baseline = 0;

  /// The commonest class.
  std::string baseline_answer;

  /// Where costs or a recall set the answers: the share of each class's rows that are found.
  std::map<std::string, double> recalls;

  /// With a least lead: the share of rows left undecided, and the accuracy on the others. `score` counts them by
  /// the class that they lean to.
  double undecided = 0;
  double decided_score = 0;

  bool operator==(const Estimate&) const = default;
};

struct PathPoint {
  std::size_t terms = 0;

  /// On held-out rows, averaged over the targets.
  double score = 0;

  bool operator==(const PathPoint&) const = default;
};

/// What was measured when the model was fitted. An edit voids it.
struct Measurements {
  std::size_t training_rows = 0;
  std::size_t columns_offered = 0;

  /// How rows were held out, in words.
  std::string validation;

  /// One for each target; none if the fit was stopped before it could be validated.
  std::vector<Estimate> estimates;
  std::vector<PathPoint> path;

  /// The `terms` of the point on the path that was chosen. The model may have come out shorter.
  std::size_t chosen_size = 0;

  /// The share of training rows in which each condition holds.
  std::map<UnitId, double> coverage;

  /// For a model of one target that has levels: the estimate up to each.
  std::vector<Estimate> levels;

  bool operator==(const Measurements&) const = default;
};

/// How the training rows were chosen, weighted and held out, so that later work on the model does the same.
struct RowRoles {
  std::vector<std::string> filters;
  std::optional<std::string> weight;
  std::optional<std::string> group;
  std::optional<std::string> time;
  bool balance = false;

  bool operator==(const RowRoles&) const = default;
};

struct Model {
  /// Every column that is read and, after a fit, the rest of the table.
  Schema schema;
  Network network;
  std::vector<Target> targets;
  std::vector<SeenRows> seen;
  std::optional<Measurements> measured;
  RowRoles roles;

  [[nodiscard]] std::vector<UnitId> outputs() const;

  /// The outputs, and then the named units, which may be waiting for a use.
  [[nodiscard]] std::vector<UnitId> roots() const;
  [[nodiscard]] std::size_t terms() const;

  /// The columns that the rules name, derived ones too, in the order of first use.
  [[nodiscard]] std::vector<std::string> columns_read() const;

  /// The table's own columns that the answers depend on, in the same order.
  [[nodiscard]] std::vector<std::string> inputs() const;
  [[nodiscard]] std::vector<std::string> inputs_and_targets() const;

  /// Those of any column.
  [[nodiscard]] std::vector<std::string> missing_spellings() const;

  /// Throws Error if the schema has no such column.
  [[nodiscard]] const ColumnSpec& column(const std::string& name) const;

  bool operator==(const Model&) const = default;
};

/// Throws Error with the reason if the model cannot be evaluated or printed.
void validate(const Model& model);

/// Adds to the rows that the model has seen. The held-out ones are those that steered it, and may be none.
void record_split(Model& model, const Table& table, const Split& split);

/// The first rule whose condition holds gives the answer.
struct IfThenList {
  struct Rule {
    UnitId condition{};
    std::size_t answer = 0;
  };

  static constexpr std::size_t most_rules = 50;

  std::vector<Rule> rules;
  std::size_t otherwise = 0;
};

/// Adds an output for each class, in which every rule gives more points than all later ones together.
[[nodiscard]] std::vector<UnitId> add_outputs(Network& network, const IfThenList& list, std::size_t classes);

/// The list that the target's outputs stand for, if they are as `add_outputs` makes them.
[[nodiscard]] std::optional<IfThenList> if_then_list(const Network& network, const Target& target);

}  // namespace limpid
