#pragma once

#include "limpid/semantic/classical.hpp"

namespace limpid::semantic {

/// Euclidean. Where either point lacks some coordinates, the others stand in for them.
[[nodiscard]] Grid distances_between(const Grid& points);

/// Ward's method, with heights as R's `ward.D2` gives them.
[[nodiscard]] Tree ward_tree(const Grid& distances);

struct Clustering {
  std::vector<std::size_t> clusters;
  double silhouette = missing_number;
};

/// Of the cuts into up to `most` clusters of at least `least_size`, the one with the best mean silhouette.
/// One cluster if there is none.
[[nodiscard]] Clustering best_cut(const Tree& tree, const Grid& distances, std::size_t most, std::size_t least_size);

}  // namespace limpid::semantic
