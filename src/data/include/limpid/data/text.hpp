#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>

namespace limpid {

/// Without the spaces, tabs, line ends and no-break spaces around it.
[[nodiscard]] std::string_view trimmed(std::string_view text);

/// Case-folded and in standard forms (NFKC), in any script.
[[nodiscard]] std::string folded(std::string_view text);

/// Labels with the same key are one category: `Yes` and `YES`, `1` and `1.0`. Codes of one or two
/// letters keep their case, because there it often carries the meaning (`Aa` and `AA`).
[[nodiscard]] std::string category_key(std::string_view label);

/// The number of code points.
[[nodiscard]] std::size_t text_length(std::string_view text);

/// Spaces added on the right up to `length` code points.
[[nodiscard]] std::string padded(std::string_view text, std::size_t length);

/// The length in bytes of the word that starts `text`: a letter or `_`, then letters, digits, marks and `_`.
[[nodiscard]] std::size_t word_length(std::string_view text);

/// Between two `mark`s, with backslash escapes for the mark, the backslash and control characters.
[[nodiscard]] std::string in_quotes(std::string_view text, char mark = '"');

[[nodiscard]] std::string joined(std::span<const std::string> parts, std::string_view separator);

/// The first few items in quotes, and how many more there are.
[[nodiscard]] std::string listed(std::span<const std::string> items, std::size_t most = 6);

/// "1 row", "2 rows".
[[nodiscard]] std::string counted(std::size_t count, std::string_view noun);

/// A sentence that suggests the choice nearest to a mistyped word, or else lists the choices.
[[nodiscard]] std::string suggestion(std::string_view typed, std::span<const std::string> choices);

}  // namespace limpid
