#pragma once

#include <set>

#include "limpid/prune/recipe.hpp"
#include "problem.hpp"
#include "recipe/edits.hpp"

namespace limpid {

/// Marks the recipe's frozen and protected parts, and links in its required columns. Throws Error if it names
/// what is not there, or contradicts itself.
void prepare(Model& model, const Problem& problem, std::span<const Row> rows, const Recipe& recipe);

/// What a recipe demands of every model on the way. The recipe and the table must outlive it.
class Constraints {
 public:
  /// Takes its frozen and protected links from the model.
  Constraints(const Model& model, const Recipe& recipe, const Table& table, std::span<const Row> rows);

  /// Names a required column that has no effect on the rows, or a marked link that feeds no answer;
  /// empty if there is none.
  [[nodiscard]] std::string lost(const Model& model) const;

  [[nodiscard]] bool guards_anything() const { return !kept_links_.empty() || !recipe_.required.empty(); }

  /// Cuts the links through which a column could act against its stated direction. Returns whether there were any.
  bool enforce_directions(Model& model, const std::function<Survey()>& survey) const;

  /// Whether a leaf may get new links.
  [[nodiscard]] bool may_grow_from(const Network& network, const Unit& leaf) const;

 private:
  /// 1 or -1 if raising the leaf must raise, or lower, the outputs; 0 if it can do neither; none if it is free.
  [[nodiscard]] std::optional<int> duty_of(const Model& model, const Unit& leaf) const;

  const Recipe& recipe_;
  const Table& table_;
  Rows rows_;

  /// Each a unit and its source.
  std::set<std::pair<UnitId, UnitId>> kept_links_;
};

}  // namespace limpid
