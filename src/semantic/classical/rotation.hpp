#pragma once

#include <Eigen/Core>

namespace limpid::semantic {

/// Of a symmetric matrix, largest first.
struct Spectrum {
  Eigen::VectorXd values;
  Eigen::MatrixXd vectors;

  /// The loadings of the first principal axes.
  [[nodiscard]] Eigen::MatrixXd loadings(Eigen::Index count) const;
  /// A power of the matrix, on the axes that it has.
  [[nodiscard]] Eigen::MatrixXd power(double exponent) const;
};

[[nodiscard]] Spectrum spectrum_of(const Eigen::MatrixXd& symmetric);

/// The correlations with communalities on their diagonal, such that so many factors leave the least squared residuals.
[[nodiscard]] Eigen::MatrixXd minres_reduced(Eigen::MatrixXd correlations, Eigen::Index factors, int most_rounds);

/// Factors come largest first, and with a positive sum of loadings.
struct Rotated {
  Eigen::MatrixXd loadings;
  Eigen::MatrixXd correlations;
};

/// With Kaiser's normalisation.
[[nodiscard]] Rotated varimax(const Eigen::MatrixXd& loadings);
/// Direct oblimin with delta 0, by gradient projection (Jennrich, 2002).
[[nodiscard]] Rotated oblimin(const Eigen::MatrixXd& loadings, bool normalises);
/// Turned, without stretching, as near to the target as they go.
[[nodiscard]] Eigen::MatrixXd procrustes(const Eigen::MatrixXd& loadings, const Eigen::MatrixXd& target);

}  // namespace limpid::semantic
