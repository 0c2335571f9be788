#pragma once

#include "limpid/report/diagram.hpp"
#include "limpid/verbalize/rule_text.hpp"
#include "limpid/workbench/state.hpp"

namespace limpid::workbench {

/// A model as the canvas and the rules panel show it.
struct Portrait {
  Shared<Model> model;
  Diagram diagram;
  /// By edge, up to 1: the swing that a link gives its unit, against the greatest among units of that role.
  /// Without a table, its weight stands in.
  std::vector<double> strengths;
  /// The edges, strongest first.
  std::vector<std::size_t> by_strength;
  /// By node.
  std::vector<bool> is_used;
  std::vector<bool> is_frozen;
  /// With the share of training rows in which a condition holds, even if the model no longer records it.
  std::vector<RuleLine> lines;
  std::size_t terms = 0;
  std::vector<std::string> inputs;
};

[[nodiscard]] Portrait portray(Shared<Model> model, const State& state);

/// The cross-validated score of each of the sheet's sizes or, if it has none, the path that its first model records.
[[nodiscard]] Chart size_curve(const Sheet& sheet);

/// The units whose labels hold this text, in any case.
[[nodiscard]] std::set<UnitId> search(const Portrait& portrait, std::string_view text);

}  // namespace limpid::workbench
