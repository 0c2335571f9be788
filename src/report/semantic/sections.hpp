#pragma once

#include "limpid/report/page.hpp"
#include "limpid/semantic/analysis.hpp"

namespace limpid::semantic {

/// With so many decimals; a dash if it is undefined.
[[nodiscard]] std::string fixed(double value, int decimals = 2);
[[nodiscard]] std::string p_value(double p);

/// The rows that were correlated, in words.
[[nodiscard]] std::string matrix_words(const Analysis& analysis);

/// Each size with its errors and scales.
[[nodiscard]] Page::Listing set_listing(const Analysis& analysis);
[[nodiscard]] std::string smallest_set_words(const Analysis& analysis);
[[nodiscard]] std::string individuals_words(const Analysis& analysis);
[[nodiscard]] std::string factors_words(const Analysis& analysis);
[[nodiscard]] std::string comparison_words(const Comparison& comparison);

// A section without blocks is left out of the page.
[[nodiscard]] Page::Section profiles_section(const Analysis& analysis);
[[nodiscard]] Page::Section concepts_section(const Analysis& analysis);
[[nodiscard]] Page::Section factors_section(const Analysis& analysis);
[[nodiscard]] Page::Section comparisons_section(const Analysis& analysis);
[[nodiscard]] Page::Section scales_section(const Analysis& analysis);
[[nodiscard]] Page::Section individuals_section(const Analysis& analysis);
[[nodiscard]] Page::Section methods_section(const Analysis& analysis);

}  // namespace limpid::semantic
