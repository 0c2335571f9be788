#include "limpid/core/training/quadratic.hpp"

#include <Eigen/Cholesky>
#include <algorithm>
#include <numeric>

namespace limpid {
namespace {

auto as_matrix(std::vector<double>& values, std::size_t size) {
  return Eigen::Map<Eigen::MatrixXd>(values.data(), size, size);
}

}  // namespace

std::vector<double> Expansion::newton_step(double damping) const {
  const std::size_t size = weights.size();
  std::vector<double> step = gradient;
  Eigen::Map<Eigen::VectorXd> solution(step.data(), size);
  Eigen::MatrixXd damped;
  // Rounding in single precision can leave the matrix just short of positive definite.
  for (int attempt = 0; attempt < 12; ++attempt) {
    damped = Eigen::Map<const Eigen::MatrixXd>(curvature.data(), size, size);
    // The common part reins in weights that the loss hardly feels here, such as those of saturated units.
    const double common = damped.diagonal().cwiseAbs().sum() / (20.0 * size + 1) + 1e-6;
    damped.diagonal().array() += damping * (damped.diagonal().array().abs() + (damping > 1e-4 ? common : 1e-6));
    const Eigen::LLT<Eigen::Ref<Eigen::MatrixXd>> factor{damped};
    damping *= 30;
    if (factor.info() != Eigen::Success) continue;
    const Eigen::VectorXd solved = factor.solve(Eigen::VectorXd{-solution});
    solution = solved;
    return step;
  }
  return std::vector<double>(size);
}

Quadratic::Quadratic(const Expansion& expansion) : held_at_{expansion.weights}, free_(size()) {
  const std::size_t count = size();
  matrix_.resize((count + 1) * (count + 1));
  auto matrix = as_matrix(matrix_, count + 1);
  matrix.topLeftCorner(count, count) = Eigen::Map<const Eigen::MatrixXd>(expansion.curvature.data(), count, count);
  for (std::size_t i = 0; i < count; ++i) {
    matrix(i, count) = matrix(count, i) = -expansion.gradient[i];
    own_curvature_.push_back(matrix(i, i) *= 1 + 1e-6);
  }
}

bool Quadratic::is_redundant(std::size_t index) const {
  // Sums in single precision are good to about a millionth.
  return !(at(index, index) > 1e-5 * own_curvature_[index]) || !(own_curvature_[index] > 0);
}

double Quadratic::weight(std::size_t index) const { return held_at_[index] + (free_[index] ? at(index, size()) : 0); }

double Quadratic::change() const { return at(size(), size()) / 2; }

double Quadratic::gain(std::size_t index) const {
  return is_redundant(index) ? 0 : at(index, size()) * at(index, size()) / (2 * at(index, index));
}

double Quadratic::cost(std::size_t index, double value) const {
  const double distance = weight(index) - value;
  return free_[index] ? distance * distance / (-2 * at(index, index)) : 0;
}

double Quadratic::joint_cost(std::span<const std::size_t> indices) const {
  std::vector<std::size_t> free;
  std::ranges::copy_if(indices, std::back_inserter(free), [&](std::size_t index) { return free_[index]; });
  Expansion inverse{.weights = std::vector<double>(free.size())};
  for (const std::size_t i : free) {
    inverse.gradient.push_back(weight(i));
    for (const std::size_t j : free) inverse.curvature.push_back(-at(i, j));
  }
  const std::vector<double> step = inverse.newton_step(1e-9);
  return -std::inner_product(step.begin(), step.end(), inverse.gradient.begin(), 0.0) / 2;
}

double Quadratic::swap_gain(std::size_t in, std::size_t out) const {
  if (is_redundant(in) || !free_[out]) return 0;
  const double coupling = at(out, in) / at(in, in);
  const double remaining = weight(out) - coupling * at(in, size());
  return gain(in) - remaining * remaining / (2 * (coupling * at(out, in) - at(out, out)));
}

void Quadratic::sweep(std::size_t index) {
  auto matrix = as_matrix(matrix_, size() + 1);
  const double pivot = matrix(index, index);
  Eigen::VectorXd column = matrix.col(index);
  for (Eigen::Index j = 0; j < matrix.cols(); ++j) matrix.col(j) -= (column[j] / pivot) * column;
  column /= free_[index] ? -pivot : pivot;
  column[index] = -1 / pivot;
  matrix.col(index) = column;
  matrix.row(index) = column.transpose();
  free_[index] = !free_[index];
}

void Quadratic::release(std::size_t index) {
  if (!free_[index] && !is_redundant(index)) sweep(index);
}

void Quadratic::hold(std::size_t index, double value) {
  if (free_[index]) sweep(index);
  const std::size_t last = size();
  auto matrix = as_matrix(matrix_, last + 1);
  const double shift = value - held_at_[index];
  const double corner = matrix(last, last) - 2 * shift * matrix(index, last) + shift * shift * matrix(index, index);
  matrix.col(last) -= shift * matrix.col(index);
  matrix(last, last) = corner;
  for (std::size_t i = 0; i < last; ++i) matrix(last, i) = matrix(i, last);
  held_at_[index] = value;
}

}  // namespace limpid
