#pragma once

#include "spaces/ratings.hpp"

namespace limpid::semantic {

/// A network that restores every column from a few. Its hidden units are hinges and steps on one of those, or on a
/// sum or difference of several, and are shared by the outputs.
struct Restorer {
  struct Bend {
    /// 1, -1 or 0 for each of the kept columns, counted from its centre.
    Eigen::VectorXd signs;
    double knot = 0;
    bool is_step = false;
  };

  Subset kept;
  Eigen::VectorXd centres;
  std::vector<Bend> bends;
  /// A row for the bias, each kept column and each bend; a column for every column. A pruned link is 0.
  Eigen::MatrixXd weights;
  /// The mean squared error in the inner folds, summed over the columns.
  double inner_error = 0;

  /// A column for each row of the weights.
  [[nodiscard]] Eigen::MatrixXd features(const Eigen::MatrixXd& rows) const;
  [[nodiscard]] bool is_curved() const { return !weights.bottomRows(bends.size()).isZero(0); }
};

/// Straight lines through these means. The slopes have a row for each kept column.
[[nodiscard]] Restorer straight_restorer(Subset kept, const Eigen::RowVectorXd& means, const Eigen::MatrixXd& slopes);

/// Shrinks the slopes as much as the inner folds advise, grows the bends that pay if it may, and prunes what does not.
[[nodiscard]] Restorer fit_restorer(const Eigen::MatrixXd& rows, const std::vector<std::size_t>& inner_folds,
                                    Subset kept, bool may_bend);

/// With a target for each column that is not kept. Given the rows that it was fitted to, its numbers are rounded,
/// which leaves the mean answer on them as it was.
[[nodiscard]] Model to_model(Restorer restorer, const Ratings& ratings, const Eigen::MatrixXd* rows);

}  // namespace limpid::semantic
