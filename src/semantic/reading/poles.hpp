#pragma once

#include "limpid/semantic/study.hpp"

namespace limpid::semantic {

/// Only the letters and digits, folded: spellings of one name have the same.
[[nodiscard]] std::string letters_of(std::string_view name);

/// The scale as every output names it, with its poles swapped if it is reversed.
[[nodiscard]] Scale shown(const ScaleDesign& scale);

[[nodiscard]] bool is_mirror_of(const ScaleDesign& scale, const ScaleDesign& other);

/// Marks later spellings of a scale as the same as the commonest, if they may be merged, and says which look alike.
void match_spellings(std::vector<ScaleDesign>& scales, std::span<const std::size_t> uses, bool may_merge, Notes& notes);

}  // namespace limpid::semantic
