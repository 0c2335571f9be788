#pragma once

#include <string>
#include <string_view>

#include "limpid/core/model.hpp"

namespace limpid {

/// The model as rules. Nothing that affects an answer or a chance is lost; measurements become comments.
[[nodiscard]] std::string to_rule_text(const Model& model);

struct RuleLine {
  std::string statement;
  /// Without the mark that starts it.
  std::string comment;
  /// The unit that the line defines or mentions and, in the second case, the one that it feeds there.
  std::optional<UnitId> unit;
  std::optional<UnitId> user;
};

/// The same line by line, with an empty one between paragraphs.
[[nodiscard]] std::vector<RuleLine> to_rule_lines(const Model& model);

/// Only the definitions of a model's named units, and what they need to be read by `parse_fragments`.
[[nodiscard]] std::string to_fragment_text(const Model& model);

/// Reads rules back into a model that answers as they say. Throws Error with the line and column of a fault.
[[nodiscard]] Model parse_rules(std::string_view text);

/// The same for text to graft from, which may only define units. Then the result has no target, and is no valid model.
[[nodiscard]] Model parse_fragments(std::string_view text);

/// Reads an edited print of a model. Units that it still names, or still has in the same place, keep their identifiers
/// and flags. The model keeps what it knows of columns and rows, and its scores only if nothing has changed.
[[nodiscard]] Model revise_rules(const Model& model, std::string_view text);

/// Reads `NAME = ARITHMETIC`, such as `density = mass / volume`. Throws Error with the place of a fault.
[[nodiscard]] Derived parse_derived(std::string_view text);

}  // namespace limpid
