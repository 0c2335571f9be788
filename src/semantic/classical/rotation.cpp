#include "classical/rotation.hpp"

#include <Eigen/Eigenvalues>
#include <algorithm>
#include <numeric>

namespace limpid::semantic {
namespace {

using Eigen::Index;
using Eigen::MatrixXd;
using Eigen::VectorXd;

constexpr int most_turns = 10'000;

/// The nearest orthogonal matrix.
MatrixXd orthogonal_part(const MatrixXd& square) {
  return square * spectrum_of(square.transpose() * square).power(-0.5);
}

VectorXd row_lengths(const MatrixXd& loadings) { return loadings.rowwise().norm().cwiseMax(1e-12); }

Rotated in_order(const MatrixXd& loadings, const MatrixXd& correlations) {
  const VectorXd sizes = (correlations * loadings.transpose() * loadings).diagonal();
  std::vector<Index> order(sizes.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater{}, [&](Index i) { return sizes[i]; });
  MatrixXd turn = MatrixXd::Zero(sizes.size(), sizes.size());
  for (Index i = 0; i < sizes.size(); ++i) turn(order[i], i) = loadings.col(order[i]).sum() < 0 ? -1 : 1;
  return {loadings * turn, turn.transpose() * correlations * turn};
}

struct Obliquity {
  MatrixXd turn;
  MatrixXd loadings;
  double value = 0;
  MatrixXd gradient;
};

Obliquity quartimin(const MatrixXd& start, const MatrixXd& turn) {
  const MatrixXd inverse = spectrum_of(turn.transpose() * turn).power(-1) * turn.transpose();
  Obliquity result{turn, start * inverse.transpose()};
  const MatrixXd squares = result.loadings.array().square();
  const MatrixXd others = (-squares).colwise() + squares.rowwise().sum();
  result.value = squares.cwiseProduct(others).sum() / 4;
  const MatrixXd slope = result.loadings.cwiseProduct(others);
  result.gradient = -(result.loadings.transpose() * slope * inverse).transpose();
  return result;
}

}  // namespace

MatrixXd Spectrum::loadings(Index count) const {
  return vectors.leftCols(count) * values.head(count).cwiseMax(0).cwiseSqrt().asDiagonal();
}

MatrixXd Spectrum::power(double exponent) const {
  const VectorXd raised =
      values.unaryExpr([&](double value) { return value > 1e-11 * values[0] ? std::pow(value, exponent) : 0; });
  return vectors * raised.asDiagonal() * vectors.transpose();
}

Spectrum spectrum_of(const MatrixXd& symmetric) {
  const Eigen::SelfAdjointEigenSolver<MatrixXd> solver{symmetric};
  return {solver.eigenvalues().reverse(), solver.eigenvectors().rowwise().reverse()};
}

// Iterated principal axes come to rest at the least-squares solution.
MatrixXd minres_reduced(MatrixXd correlations, Index factors, int most_rounds) {
  constexpr double greatest_communality = 0.995;
  correlations.diagonal() =
      (correlations - MatrixXd::Identity(correlations.rows(), correlations.cols())).cwiseAbs().rowwise().maxCoeff();
  for (int round = 0; round < most_rounds; ++round) {
    const VectorXd next =
        spectrum_of(correlations).loadings(factors).rowwise().squaredNorm().cwiseMin(greatest_communality);
    const double change = (next - correlations.diagonal()).cwiseAbs().maxCoeff();
    correlations.diagonal() = next;
    if (change < 1e-8) break;
  }
  return correlations;
}

// Pair by pair (Kaiser, 1958).
Rotated varimax(const MatrixXd& loadings) {
  const VectorXd lengths = row_lengths(loadings);
  MatrixXd now = lengths.cwiseInverse().asDiagonal() * loadings;
  const double rows = now.rows();
  double widest = 1;
  for (int turn = 0; turn < most_turns && widest > 1e-10; ++turn) {
    widest = 0;
    for (Index i = 0; i < now.cols(); ++i) {
      for (Index j = 0; j < i; ++j) {
        const VectorXd u = now.col(i).cwiseAbs2() - now.col(j).cwiseAbs2();
        const VectorXd v = 2 * now.col(i).cwiseProduct(now.col(j));
        const double angle =
            std::atan2(2 * (u.dot(v) - u.sum() * v.sum() / rows),
                       u.squaredNorm() - v.squaredNorm() - (u.sum() * u.sum() - v.sum() * v.sum()) / rows) /
            4;
        const VectorXd first = now.col(i);
        now.col(i) = std::cos(angle) * first + std::sin(angle) * now.col(j);
        now.col(j) = std::cos(angle) * now.col(j) - std::sin(angle) * first;
        widest = std::max(widest, std::abs(angle));
      }
    }
  }
  return in_order(lengths.asDiagonal() * now, MatrixXd::Identity(now.cols(), now.cols()));
}

Rotated oblimin(const MatrixXd& loadings, bool normalises) {
  const VectorXd lengths = normalises ? row_lengths(loadings) : VectorXd::Ones(loadings.rows());
  const MatrixXd start = lengths.cwiseInverse().asDiagonal() * varimax(loadings).loadings;
  Obliquity now = quartimin(start, MatrixXd::Identity(loadings.cols(), loadings.cols()));
  double step = 1;
  for (int turn = 0; turn < most_turns; ++turn) {
    const MatrixXd projected =
        now.gradient - now.turn * now.turn.cwiseProduct(now.gradient).colwise().sum().asDiagonal();
    if (projected.norm() < 1e-7) break;
    step *= 2;
    for (int halving = 0; halving < 30; ++halving, step /= 2) {
      Obliquity next = quartimin(start, (now.turn - step * projected).colwise().normalized());
      if (now.value - next.value <= 0.5 * projected.squaredNorm() * step) continue;
      now = std::move(next);
      break;
    }
    if (step < 1e-8) break;
  }
  return in_order(lengths.asDiagonal() * now.loadings, now.turn.transpose() * now.turn);
}

MatrixXd procrustes(const MatrixXd& loadings, const MatrixXd& target) {
  return loadings * orthogonal_part(loadings.transpose() * target);
}

}  // namespace limpid::semantic
