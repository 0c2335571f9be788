#pragma once

#include "spaces/ratings.hpp"

namespace limpid::semantic {

/// How well subsets of the columns predict the others, in sample: by straight lines, or also by squares, cubes and
/// products, which stand in for any smooth network.
class Criterion {
 public:
  /// Curves need many more rows than a subset has of those features, and not too many columns.
  [[nodiscard]] static bool allows_curves(Eigen::Index rows, Eigen::Index columns, std::size_t size);

  explicit Criterion(Eigen::MatrixXd covariances);
  [[nodiscard]] static Criterion with_curves(const Eigen::MatrixXd& rows);

  /// The residual variance, summed over the columns.
  [[nodiscard]] double residual(const Subset& subset) const;

  /// The best subset of 1, 2, ... columns. The search is exhaustive while that is affordable; beyond, it adds a column
  /// and then swaps any while that helps.
  [[nodiscard]] std::vector<Subset> best(std::size_t most) const;

  /// Up to so many good subsets of one size, best first. For straight lines only.
  [[nodiscard]] std::vector<Subset> shortlist(std::size_t size, std::size_t count) const;

  /// Adds the best column at each step, and never goes back.
  [[nodiscard]] Subset greedy(std::size_t size) const;

 private:
  [[nodiscard]] Subset extended(const Subset& subset) const;
  [[nodiscard]] Subset swapped(Subset subset) const;
  [[nodiscard]] Subset best_curved(std::size_t size) const;

  /// The columns come first, and then any further features.
  Eigen::MatrixXd covariances_;
  Eigen::Index columns_;
};

/// The subset with one column in the place of another.
[[nodiscard]] Subset replaced(Subset subset, Eigen::Index old, Eigen::Index by);

/// Least-squares slopes from a subset to every column, a row for each of the subset's.
[[nodiscard]] Eigen::MatrixXd slopes_from(const Eigen::MatrixXd& covariances, const Subset& subset);

}  // namespace limpid::semantic
