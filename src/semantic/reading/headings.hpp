#pragma once

#include "limpid/semantic/study.hpp"

namespace limpid::semantic {

/// The column's label or else its name, with the poles that its lowest and highest value labels give if it shows none.
[[nodiscard]] std::string heading_of(const WrittenColumn& column);

[[nodiscard]] bool shows_poles(std::string_view heading);

/// Splits headings such as "Mother - cold:hot", "mother[SQ001]" or "mother_cold" into a concept and a scale.
/// Columns that do not follow the commonest pattern are dropped. Empty if there is no pattern.
[[nodiscard]] std::vector<RatingColumn> split_headings(std::span<const WrittenColumn* const> columns);

/// Takes words such as "pre" and "post" off headings that differ only by them. Empty where there is none.
[[nodiscard]] std::vector<std::string> take_occasions(std::vector<std::string>& headings);

/// Without the words of a question that all of them start or end with.
[[nodiscard]] std::vector<std::string> without_common_words(std::vector<std::string> headings);

}  // namespace limpid::semantic
