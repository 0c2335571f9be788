#pragma once

#include <string>
#include <vector>

#include "limpid/data/named.hpp"

namespace limpid {

enum class Language { english, russian };
inline constexpr EnumNames<Language, 2> language_names{{"en", "ru"}};

struct Questionnaire {
  Language language = Language::english;
  /// By default those of the language's template.
  std::vector<std::string> concepts;
  /// Each with its two poles, as in "cold - hot".
  std::vector<std::string> scales;
  double low = -10;
  double high = 10;
};

/// A form that works offline, and saves a CSV file which `limpid semantic` reads. Throws Error on a bad list or range.
[[nodiscard]] std::string to_html(Questionnaire questionnaire);

}  // namespace limpid
