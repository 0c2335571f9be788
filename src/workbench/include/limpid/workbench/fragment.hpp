#pragma once

#include <set>

#include "limpid/prune/surgery.hpp"

namespace limpid::workbench {

/// Named units with all that feeds them, taken out of a model.
struct Fragment {
  /// Has no target.
  Model parts;
  std::vector<UnitId> roots;
  /// The name of the model that they come from; empty for text.
  std::string origin;

  /// The names of the roots.
  [[nodiscard]] std::string title() const;
};

/// Throws Error unless the roots are named units of parts that would be valid in a model.
void validate(const Fragment& fragment);

/// Those of the units that feed none of the others.
[[nodiscard]] std::set<UnitId> topmost(const Model& model, std::set<UnitId> units);
[[nodiscard]] std::set<UnitId> added_units(const Model& model, const Model& before);

/// Of the topmost units. An output stands for its answer. Throws Error if there are none
/// but bare columns.
[[nodiscard]] Fragment copy_fragment(Model model, const std::set<UnitId>& units, std::string origin);

/// The named units of parsed rule text that nothing else in it uses.
[[nodiscard]] Fragment fragment_of(Model parsed);

/// Grafts each root under its name, with a number added if that is taken. Returns those names.
std::vector<std::string> paste(Surgeon& surgeon, const Fragment& fragment, std::optional<Freedom> freedom);

}  // namespace limpid::workbench
