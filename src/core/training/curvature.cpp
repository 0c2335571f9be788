// The second-order half of Engine.
#include <algorithm>
#include <numeric>

#include "limpid/core/training/engine.hpp"

namespace limpid {
namespace {

/// Rows of the Jacobian held at a time, so that it stays in the cache.
constexpr std::size_t jacobian_rows = 512;
constexpr std::size_t jacobian_stride = jacobian_rows + 16;

/// The lower triangle of a sum of products of columns.
class Gram {
 public:
  explicit Gram(std::size_t size) : size_{size}, total_(size * size) {}

  /// `indices` ascend, and say where each column belongs.
  void add(std::span<const float* const> columns, std::span<const std::size_t> indices, std::size_t rows, double sign) {
    const std::size_t count = columns.size();
    part_.resize(count * count);
    kernels().cross({columns.data(), count}, {columns.data(), count}, rows, part_.data(), count, true);
    for (std::size_t i = 0; i < count; ++i) {
      double* line = &total_[indices[i] * size_];
      for (std::size_t j = 0; j <= i; ++j) line[indices[j]] += sign * part_[i * count + j];
    }
  }

  std::vector<double> symmetric() && {
    for (std::size_t i = 0; i < size_; ++i) {
      for (std::size_t j = 0; j < i; ++j) total_[j * size_ + i] = total_[i * size_ + j];
    }
    return std::move(total_);
  }

 private:
  std::size_t size_;
  std::vector<double> total_;
  std::vector<float> part_;
};

}  // namespace

std::vector<double> Engine::curvature() {
  // With J_k the derivatives of output k, the matrix is the sum of J_k' h_k J_k. Softmax couples its outputs:
  // there h_k is w p_k, and A' w A is taken off, where A is the sum of p_k J_k.
  const std::size_t size = movable_.size();
  if (jacobian_.size() < (2 * size + 1) * jacobian_stride) jacobian_.resize((2 * size + 1) * jacobian_stride);
  const auto own_column = [&](std::size_t i) { return &jacobian_[i * jacobian_stride]; };
  const auto coupled_column = [&](std::size_t i) { return own_column(size + i); };
  float* root_chance = own_column(2 * size);

  Gram gram{size};
  std::vector<const float*> columns;
  std::vector<std::size_t> indices;
  std::vector<bool> coupled;
  for (std::size_t offset = 0; offset < batch_.rows; offset += jacobian_rows) {
    const std::size_t rows = std::min(jacobian_rows, batch_.rows - offset);
    std::size_t output = 0;
    for (const Head& head : goal_->heads) {
      const bool softmax = head.response == Response::many_classes && !head.slack;
      coupled.assign(size, false);
      for (std::size_t k = 0; k < head.truth.size(); ++k, ++output) {
        float* seed = deltas(output) + offset;
        if (softmax) {
          kernels_->square_root(expected(output) + offset, root_chance, rows);
          kernels_->multiply(expected(output) + offset, &head.weights[batch_.first + offset], seed, rows, false);
        }
        kernels_->square_root(softmax ? seed : &output_curvatures_[output * stride_ + offset], seed, rows);
        seed_output(output);
        propagate(offset, rows);

        columns.clear();
        indices.clear();
        for (std::size_t i = 0; i < size; ++i) {
          const Slot slot = slots_[movable_[i]];
          if (!reached_[slot.node]) continue;
          float* column = own_column(columns.size());
          const NodeState& node = nodes_[slot.node];
          kernels_->multiply(deltas(slot.node) + offset,
                             source(groups_[node.group], movable_[i] - node.first_weight) + offset, column, rows,
                             false);
          if (softmax) {
            kernels_->multiply(column, root_chance, coupled_column(i), rows, coupled[i]);
            coupled[i] = true;
          }
          columns.push_back(column);
          indices.push_back(i);
        }
        gram.add(columns, indices, rows, 1);
      }
      columns.clear();
      indices.clear();
      for (std::size_t i = 0; i < size; ++i) {
        if (!coupled[i]) continue;
        columns.push_back(coupled_column(i));
        indices.push_back(i);
      }
      gram.add(columns, indices, rows, -1);
    }
  }
  return std::move(gram).symmetric();
}

void Engine::row_derivatives(std::vector<Floats>& first, std::vector<Floats>& second) {
  const std::size_t rows = batch_.rows;
  first.resize(nodes_.size());
  second.resize(nodes_.size());
  backward();
  for (std::size_t node = 0; node < nodes_.size(); ++node) {
    const std::size_t count = nodes_[node].trainable ? rows : 0;
    first[node].assign(deltas(node), deltas(node) + count);
    second[node].assign(count, 0);
  }
  for (std::size_t output = 0; output < precisions_.size(); ++output) {
    kernels_->square_root(&output_curvatures_[output * stride_], deltas(output), rows);
    seed_output(output);
    propagate(0, rows);
    for (std::size_t node = 0; node < nodes_.size(); ++node) {
      if (reached_[node]) kernels_->multiply(deltas(node), deltas(node), second[node].data(), rows, true);
    }
  }
}

}  // namespace limpid
