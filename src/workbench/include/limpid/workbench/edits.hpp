#pragma once

// The edits that pointing and clicking stand for, each with a label in the user's words.

#include "limpid/workbench/selection.hpp"

namespace limpid::workbench {

/// With a point or a comma. Nothing for 1,500, which could be either of two numbers.
[[nodiscard]] std::optional<double> parse_typed_number(std::string_view typed);

/// A unit's name, or else its phrase, cut short if it is long.
[[nodiscard]] std::string title_of(const Model& model, UnitId id);

/// The number that `set_threshold` would change, if the unit has one.
[[nodiscard]] std::optional<double> threshold_in(const Model& model, UnitId id);

/// What all the links in and behind a unit allow; nothing if they differ or there are none.
[[nodiscard]] std::optional<Freedom> freedom_of(const Model& model, UnitId id);

/// Answers among the selected units stay. Throws Error if there is nothing else.
[[nodiscard]] Edit cut(const Sheet& sheet, const Selection& selection);
[[nodiscard]] Edit merge(const Sheet& sheet, UnitId old, UnitId kept);
[[nodiscard]] Edit link(const Sheet& sheet, UnitId source, UnitId unit);
[[nodiscard]] Edit rewire(const Sheet& sheet, UnitId source, UnitId unit, UnitId new_source);
[[nodiscard]] Edit rename(const Sheet& sheet, UnitId id, std::string_view name);
[[nodiscard]] Edit set_freedom(const Sheet& sheet, const std::set<UnitId>& units, Freedom freedom);

// These take a number as it was typed, and throw Error if it is none.
[[nodiscard]] Edit set_weight(const Sheet& sheet, UnitId source, UnitId unit, std::string_view number);
[[nodiscard]] Edit set_bias(const Sheet& sheet, UnitId id, std::string_view number);
/// A date will do too.
[[nodiscard]] Edit set_threshold(const Sheet& sheet, UnitId id, std::string_view number);

/// A new unit, and where it goes.
struct Joint {
  std::string name;
  /// For a syndrome, how many of its conditions it needs. Otherwise the unit is this function of their sum.
  std::optional<std::size_t> needed;
  Activation activation = Activation::linear;
  std::optional<UnitId> feeds;
};

[[nodiscard]] Edit join(const Sheet& sheet, const std::set<UnitId>& units, const Joint& joint);

/// A condition as rule text writes it. Only the joint's name and place apply.
[[nodiscard]] Edit add_condition(const Sheet& sheet, std::string_view condition, const Joint& joint);

/// A model with the same targets and nothing to answer them.
[[nodiscard]] Branch new_network(const Sheet& sheet);
/// A model that answers with this unit alone.
[[nodiscard]] Branch extract(const Sheet& sheet, UnitId id);

}  // namespace limpid::workbench
