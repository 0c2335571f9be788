#pragma once

#include <string>
#include <string_view>

#include "limpid/core/model.hpp"

namespace limpid {

/// The model as rules. Nothing that affects an answer or a chance is lost; measurements become comments.
[[nodiscard]] std::string to_rule_text(const Model& model);

/// Reads rules back into a model that answers as they say. Throws Error with the line and column of a fault.
[[nodiscard]] Model parse_rules(std::string_view text);

/// The same for text to graft from, which may only define units. Then the result has no target, and is no valid model.
[[nodiscard]] Model parse_fragments(std::string_view text);

/// Reads `NAME = ARITHMETIC`, such as `density = mass / volume`. Throws Error with the place of a fault.
[[nodiscard]] Derived parse_derived(std::string_view text);

}  // namespace limpid
