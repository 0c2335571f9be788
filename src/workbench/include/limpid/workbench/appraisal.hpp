#pragma once

#include "limpid/core/metrics.hpp"
#include "limpid/workbench/commands.hpp"

namespace limpid::workbench {

/// A model's answers on one set of rows, and how good they are; each for every target.
struct Marks {
  Rows rows;
  std::vector<Answers> answers;
  std::vector<Metrics> metrics;

  /// The mean over the targets; NaN without rows.
  [[nodiscard]] double score() const;
};

struct Appraisal {
  /// Excluded rows are among these, and so are any test rows that the model was trained on elsewhere.
  Marks training;
  Marks test;
  /// Of the rows that the model has not seen, and only if asked for.
  Marks confirmation;
  /// What always giving the commonest class, or the mean, of the training rows scores on the rows that judge.
  double baseline = 0;
  /// Whether there are confirmation rows that it has not seen.
  bool can_confirm = false;

  /// The test rows or, without any, the training rows.
  [[nodiscard]] const Marks& judge() const { return test.rows.empty() ? training : test; }
};

/// Throws Error if there is no table, or it lacks a column.
[[nodiscard]] Appraisal appraise(const Model& model, const State& state, bool confirms = false);

/// In standard spelling, with a number cut to a few digits.
[[nodiscard]] std::string answer_text(const Target& target, const Answers& answers, std::size_t index);

/// What an edit would do.
struct Preview {
  Edit edit;
  /// The units and links that no answer would depend on any more. A link is its source and its unit.
  std::set<UnitId> lost_units;
  std::set<std::pair<UnitId, UnitId>> lost_links;
  std::size_t terms = 0;
  /// The rest needs the appraisal from before the edit.
  std::optional<Appraisal> after;
  /// The rows that get another class, or whose number moves by more than a tenth of the target's spread.
  Rows flipped;
};

/// Throws Error if the edit would be refused.
[[nodiscard]] Preview preview(Edit edit, const State& state, const Appraisal* before);

/// The cuts and merges that cost least on the training rows, cheapest first.
[[nodiscard]] std::vector<Preview> suggest(const State& state, SheetId sheet, const Appraisal& before,
                                           const std::stop_token& stop = {});

}  // namespace limpid::workbench
