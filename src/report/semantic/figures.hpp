#pragma once

#include "limpid/report/figure.hpp"
#include "limpid/semantic/analysis.hpp"

namespace limpid::semantic {

struct ProfileLine {
  /// Empty if it is the only one.
  std::string name;
  /// By scale.
  std::vector<Mean> means;
};

/// Means and their intervals, between the poles of each scale.
[[nodiscard]] Figure profile_figure(const Study& study, const std::string& title, std::span<const ProfileLine> lines);

/// The concepts on two composites, coloured by cluster. A name that finds no room is left out.
[[nodiscard]] Figure concept_map(const Analysis& analysis, const Composite& across, const Composite& up);

[[nodiscard]] Figure tree_figure(const Analysis& analysis);

/// The scales kept on the left, any hidden units between, and the scales restored on the right.
[[nodiscard]] Figure network_figure(const Model& model);

struct HeatMap {
  std::vector<std::string> rows;
  std::vector<std::string> columns;
  /// From -1, in orange, to 1, in blue.
  Grid values;
  /// Empty, or the words in each cell.
  std::vector<std::vector<std::string>> words;
};

[[nodiscard]] Figure heat_figure(const HeatMap& map);

}  // namespace limpid::semantic
