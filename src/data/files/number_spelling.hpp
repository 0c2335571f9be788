#pragma once

#include <optional>
#include <string_view>

namespace limpid {

/// A number as people write it, given the decimal mark: with groups of thousands, a currency or percent
/// sign, or a typographic minus. A percentage keeps its figure: 12% is 12.
[[nodiscard]] std::optional<double> parse_spelled_number(std::string_view text, char decimal_mark);

/// The currency or percent sign in the text, if it has one.
[[nodiscard]] std::string_view unit_of(std::string_view text);

/// Digits that reading as a number would damage: a leading zero, as in 007.
[[nodiscard]] inline bool looks_like_code(std::string_view text) {
  return text.size() > 1 && text[0] == '0' && text.find_first_not_of("0123456789") == std::string_view::npos;
}

}  // namespace limpid
