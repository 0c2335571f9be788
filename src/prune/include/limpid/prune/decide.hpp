#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>

#include "limpid/core/model.hpp"
#include "limpid/data/table.hpp"

namespace limpid {

/// How chances become answers. None of it changes a chance.
struct Decision {
  /// What it costs to miss a row of each class; 1 for a class that is not named.
  std::map<std::string, double> costs;

  struct Recall {
    std::string label;
    double share = 1;
  };

  /// The least share of one class's rows that must be found, and not left undecided.
  std::optional<Recall> recall;

  /// An answer whose chance against the runner-up, weighed by the costs, is below this is left undecided.
  std::optional<double> least_chance;

  [[nodiscard]] bool moves_answers() const { return !costs.empty() || recall; }
  [[nodiscard]] bool is_stated() const { return moves_answers() || least_chance; }
};

inline constexpr std::string_view recall_with_levels =
    "the levels share one cut-off, so they cannot each have a recall. Give a cost instead.";

/// Throws Error unless the decision suits the first of this many targets.
void check(const Decision& decision, std::size_t targets, const Target& first);

/// Sets the cut-off, or each class's starting points, of a model with one target. A recall is reached on those of
/// `rows` that it has seen, or else on all, with one standard error to spare for new ones.
/// Voids the model's scores. Throws Error if the model states no odds.
[[nodiscard]] Model decide(Model model, const Table& table, std::span<const Row> rows, const Decision& decision);

}  // namespace limpid
