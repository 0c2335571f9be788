#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "limpid/core/training/goal.hpp"
#include "limpid/core/training/kernels.hpp"
#include "limpid/core/training/plan.hpp"

namespace limpid {

/// Both are multiples of `row_block`.
struct Batch {
  std::size_t first = 0;
  std::size_t rows = 0;
};

/// Adding an amount to one node's sum.
struct Shift {
  std::size_t node = 0;
  float amount = 0;
};

struct ShiftEffect {
  /// The exact change in each row's loss.
  Floats change;

  /// The part of it that the loss's slope at the outputs accounts for.
  Floats linear_change;
};

/// Runs plans forwards and backwards over the rows of one goal, which must outlive it.
/// Nodes with the same sources are computed together as a matrix product; the others link by link.
class Engine {
 public:
  enum class Units {
    /// The weighted sum of the rows' losses.
    plain,
    /// Log-likelihood: a number's errors are measured against their own variance. Makes gains comparable
    /// between targets and tables, but needs all rows at once.
    nats,
  };

  Engine(const Goal& goal, Units units);

  /// Takes the plan's structure and weights. Its signals must outlive their use here.
  void load(const Plan& plan);

  /// Writes the current weights into the plan that was loaded.
  void store(Plan& plan) const;

  /// Every weight of the loaded plan, and zeros to fill the last block.
  [[nodiscard]] Floats& weights() { return weights_; }
  [[nodiscard]] const Floats& weights() const { return weights_; }

  /// The positions in `weights()` that can be trained: not fixed, and not hidden behind a step.
  [[nodiscard]] const std::vector<std::size_t>& movable() const { return movable_; }
  [[nodiscard]] Slot slot(std::size_t position) const { return slots_[position]; }

  [[nodiscard]] const Goal& goal() const { return *goal_; }
  [[nodiscard]] Batch all_rows() const { return {0, padded_rows(goal_->rows)}; }

  /// Computes every node and returns the loss. What follows refers to the latest call.
  double forward(Batch batch);
  double forward() { return forward(all_rows()); }

  /// The loss's derivative by each weight; only the movable ones are meaningful.
  const Floats& backward();

  /// The Gauss-Newton matrix of the movable weights, symmetric and dense.
  [[nodiscard]] std::vector<double> curvature();

  [[nodiscard]] const float* values(std::size_t node) const { return &values_[node * stride_]; }

  /// A chance, or a scaled number.
  [[nodiscard]] const float* expected(std::size_t output) const { return &expected_[output * stride_]; }

  /// After `backward`: the derivative of each row's loss by a node's sum, if any of the node's weights can be trained.
  [[nodiscard]] const float* slopes(std::size_t node) const { return &deltas_[node * stride_]; }

  /// One head's weighted loss in each row.
  [[nodiscard]] const float* losses(std::size_t head) const { return &losses_[head * stride_]; }

  /// Finds what each shift, taken alone, would do. Leaves everything as it was.
  void probe(std::span<const Shift> shifts, std::vector<ShiftEffect>& effects);

  /// The first and, approximately, second derivative of each row's loss by each node's sum.
  void row_derivatives(std::vector<Floats>& first, std::vector<Floats>& second);

 private:
  /// A signal or, if that is null, a node.
  struct Source {
    const float* signal;
    std::size_t node;
  };

  struct Group {
    std::vector<std::size_t> nodes;
    /// The constant 1 for the bias, then a source for each term.
    std::vector<Source> sources;
    /// Node by node, `sources.size()` weights each.
    std::size_t first_weight = 0;
    bool is_product = false;
  };

  struct NodeState {
    Activation activation = Activation::linear;
    float shape = 1;
    /// Whether the loss has a slope by the node's sum.
    bool trainable = false;
    std::size_t group = 0;
    std::size_t first_weight = 0;
  };

  [[nodiscard]] float* deltas(std::size_t node) { return &deltas_[node * stride_]; }
  [[nodiscard]] const float* source(const Group& group, std::size_t place) const;
  void gather(const Group& group, Floats& buffer);
  void reserve_rows(std::size_t rows);
  double head_loss(std::size_t head, std::size_t first_output);

  /// Carries the deltas of the nodes in `reached_` back to their sources, for `rows` rows from `offset` in the batch.
  void propagate(std::size_t offset, std::size_t rows);
  void propagate_product(const Group& group, std::size_t offset, std::size_t rows);
  void seed_output(std::size_t output);

  const Goal* goal_;
  Units units_;
  const Kernels* kernels_;

  std::vector<Group> groups_;
  std::vector<NodeState> nodes_;
  std::vector<Slot> slots_;
  std::vector<std::size_t> movable_;
  Floats weights_;
  Floats gradient_;

  Batch batch_;
  std::size_t stride_ = 0;
  Floats ones_;
  Floats values_;
  Floats deltas_;
  Floats expected_;
  Floats output_gradients_;
  Floats output_curvatures_;
  Floats losses_;
  /// For each output, what its plain loss is multiplied by.
  std::vector<float> precisions_;
  bool probing_ = false;

  std::vector<bool> reached_;
  std::vector<const float*> sources_;
  std::vector<float*> sinks_;
  Floats jacobian_;
};

}  // namespace limpid
