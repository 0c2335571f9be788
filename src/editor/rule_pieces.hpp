#pragma once

#include "limpid/verbalize/rule_text.hpp"

namespace limpid::editor {

/// A line of rules, or a piece of one that is wider than the panel.
struct Piece {
  std::size_t line = 0;
  float indent = 0;
  std::string words;
  /// At the right edge.
  std::string remark;
};

/// To fit this width in the current font.
[[nodiscard]] std::vector<Piece> broken(const std::vector<RuleLine>& lines, float width);

}  // namespace limpid::editor
