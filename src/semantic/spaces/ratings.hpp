#pragma once

#include <Eigen/Core>

#include "limpid/core/model.hpp"
#include "limpid/data/split.hpp"
#include "limpid/semantic/study.hpp"

namespace limpid::semantic {

/// Columns of `Ratings`, ascending.
using Subset = std::vector<Eigen::Index>;

/// The profiles that have at least half of some scales, as a matrix. The study must outlive it.
class Ratings {
 public:
  Ratings(const Study& whole, std::vector<std::size_t> kept);

  const Study* study;
  /// The study's scale for each column, and its profile for each row.
  std::vector<std::size_t> scales;
  Rows profiles;
  /// NaN where missing.
  Eigen::MatrixXd values;
  std::vector<bool> has_gaps;

  [[nodiscard]] Rows all() const;
  [[nodiscard]] const Profile& profile(Row row) const { return study->profiles[profiles[row]]; }
  [[nodiscard]] const std::string& name(Eigen::Index column) const { return study->scales[scales[column]].name; }
  [[nodiscard]] std::vector<std::size_t> scales_of(const Subset& subset) const;

  /// These rows, with each gap filled by the concept's mean among them, or else by the scale's.
  [[nodiscard]] Eigen::MatrixXd filled(const Rows& rows) const;
  /// A model's answers for these rows, and NaN in the columns that it does not restore.
  [[nodiscard]] Eigen::MatrixXd restored(const Model& model, const Rows& rows) const;
  /// Notes in the model that it has learned from these rows of the study's table.
  void record(Model& model, const Rows& rows) const;

 private:
  Table table_;
};

/// With the number of rows as the divisor.
[[nodiscard]] Eigen::MatrixXd covariances_of(const Eigen::MatrixXd& rows);

/// Sums of errors, in which NaN is passed over.
struct Tally {
  double count = 0;
  double squares = 0;
  double within_one = 0;
  double within_two = 0;

  void add(const Eigen::MatrixXd& errors);
  void add(const Tally& other);
  [[nodiscard]] double error() const { return count > 0 ? std::sqrt(squares / count) : missing_number; }
};

/// For each row, a fold: its concept's or its person's turn among those of the rows, counted round so many.
[[nodiscard]] std::vector<std::size_t> deal(const Ratings& ratings, const Rows& rows, std::size_t Profile::* block,
                                            std::size_t folds);

/// The rows outside and inside each fold that has some.
[[nodiscard]] std::vector<Split> splits_of(const Rows& rows, const std::vector<std::size_t>& folds);

}  // namespace limpid::semantic
