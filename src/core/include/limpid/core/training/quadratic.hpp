#pragma once

#include <cstddef>
#include <span>
#include <vector>

namespace limpid {

/// The loss near some weights, to second order.
struct Expansion {
  std::vector<double> weights;
  std::vector<double> gradient;

  /// Symmetric and dense.
  std::vector<double> curvature;

  /// The change of weights that minimises the expansion once its diagonal is raised by the share `damping`.
  [[nodiscard]] std::vector<double> newton_step(double damping) const;
};

/// The minimum of an expansion while weights are held or released one at a time, each for the cost of one
/// rank-one update (Goodnight's sweep operator). Holding a weight at zero is Optimal Brain Surgeon
/// (Hassibi and Stork, 1993); releasing one from zero is forward selection.
class Quadratic {
 public:
  /// Every weight starts held at its value in the expansion.
  explicit Quadratic(const Expansion& expansion);

  [[nodiscard]] std::size_t size() const { return held_at_.size(); }

  /// Its best value if free, else the value it is held at.
  [[nodiscard]] double weight(std::size_t index) const;

  /// How far the minimum lies above the loss at the expansion's weights.
  [[nodiscard]] double change() const;

  /// What releasing a held weight would gain; 0 if the free ones already do its work.
  [[nodiscard]] double gain(std::size_t index) const;

  /// What holding a free weight at `value` would cost.
  [[nodiscard]] double cost(std::size_t index, double value = 0) const;

  /// What holding all these at zero would cost.
  [[nodiscard]] double joint_cost(std::span<const std::size_t> indices) const;

  /// What releasing `in` and then holding `out` at zero would gain.
  [[nodiscard]] double swap_gain(std::size_t in, std::size_t out) const;

  /// Does nothing if the free weights already do this one's work.
  void release(std::size_t index);
  void hold(std::size_t index, double value = 0);

 private:
  [[nodiscard]] double at(std::size_t i, std::size_t j) const { return matrix_[i * (size() + 1) + j]; }
  [[nodiscard]] bool is_redundant(std::size_t index) const;
  void sweep(std::size_t index);

  /// The curvature bordered by minus the gradient, swept on the free weights.
  std::vector<double> matrix_;
  std::vector<double> own_curvature_;
  std::vector<double> held_at_;
  std::vector<bool> free_;
};

}  // namespace limpid
