#include "limpid/core/training/engine.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <ranges>
#include <utility>

namespace limpid {
namespace {

/// Errors below a hundred-thousandth of the target's spread are the noise of single precision.
constexpr double least_variance = 1e-10;

bool same_sources(const Node& a, const Node& b) {
  return !a.is_product && !b.is_product && std::ranges::equal(a.terms, b.terms, [](const Term& x, const Term& y) {
    return x.cut == y.cut && x.signal == y.signal && (x.signal || x.node == y.node);
  });
}

/// See `Head::slack`. With an output for each class, each keeps half the lead on its own side of zero.
void apply_slack(const Head& head, float slack, std::span<const OutputColumns> outputs, const float* weights,
                 float* losses, std::size_t rows) {
  const float reach = outputs.size() > 1 ? slack / 2 : slack;
  std::fill_n(losses, rows, 0);
  for (const OutputColumns& output : outputs) {
    for (std::size_t row = 0; row < rows; ++row) {
      const float points = output.points[row];
      const float truth = output.truth[row];
      const float excess = points - (head.predicts_number() ? std::clamp(points, truth - reach, truth + reach)
                                     : truth > 0.5F         ? std::max(points, reach)
                                                            : std::min(points, -reach));
      output.gradient[row] = weights[row] * excess;
      output.curvature[row] = excess != 0 ? weights[row] : 0;
      losses[row] += weights[row] * excess * excess / 2;
    }
  }
}

void grow(Floats& buffer, std::size_t size) {
  if (buffer.size() < size) buffer = Floats(size + size / 4);
}

}  // namespace

Engine::Engine(const Goal& goal, Units units)
    : goal_{&goal},
      units_{units},
      kernels_{&kernels()},
      ones_(padded_rows(goal.rows), 1.0F),
      precisions_(goal.outputs(), 1.0F) {}

void Engine::load(const Plan& plan) {
  const std::vector<std::size_t> order = plan.order();
  nodes_.assign(plan.nodes.size(), {});
  for (const std::size_t node : std::views::reverse(order)) {
    nodes_[node].trainable |= node < plan.outputs;
    for (const Term& term : plan.nodes[node].terms) {
      if (!term.signal && !term.cut && nodes_[node].trainable && !is_step(plan.nodes[term.node].activation))
        nodes_[term.node].trainable = true;
    }
  }

  groups_.clear();
  slots_.clear();
  movable_.clear();
  weights_.clear();
  for (const std::size_t index : order) {
    const Node& node = plan.nodes[index];
    NodeState& state = nodes_[index];
    const std::size_t previous = groups_.empty() ? index : groups_.back().nodes.back();
    if (groups_.empty() || nodes_[previous].trainable != state.trainable || !same_sources(plan.nodes[previous], node)) {
      Group& group = groups_.emplace_back(Group{.first_weight = weights_.size(), .is_product = node.is_product});
      group.sources.reserve(node.terms.size() + 1);
      group.sources.push_back({ones_.data(), 0});
      for (const Term& term : node.terms) {
        if (!term.cut) group.sources.push_back({term.signal ? term.signal->values.data() : nullptr, term.node});
      }
    }
    groups_.back().nodes.push_back(index);
    state = {node.activation, node.shape, state.trainable, groups_.size() - 1, weights_.size()};
    for (std::size_t place = 0; place <= node.terms.size(); ++place) {
      if (place > 0 && node.terms[place - 1].cut) continue;
      if (state.trainable && !(place == 0 ? node.fixed_bias : node.terms[place - 1].fixed))
        movable_.push_back(weights_.size());
      weights_.push_back(place == 0 ? node.bias : node.terms[place - 1].weight);
      slots_.push_back({index, place});
    }
  }
  weights_.resize(padded_rows(weights_.size()));
  gradient_.assign(weights_.size(), 0);
}

void Engine::store(Plan& plan) const {
  for (const std::size_t position : movable_) plan.weight(slots_[position]) = weights_[position];
}

void Engine::reserve_rows(std::size_t rows) {
  // The extra cache line keeps columns from falling into the same cache sets.
  stride_ = rows + 16;
  for (Floats* buffer : {&values_, &deltas_}) grow(*buffer, nodes_.size() * stride_);
  for (Floats* buffer : {&expected_, &output_gradients_, &output_curvatures_})
    grow(*buffer, precisions_.size() * stride_);
  grow(losses_, goal_->heads.size() * stride_);
}

const float* Engine::source(const Group& group, std::size_t place) const {
  const Source& from = group.sources[place];
  return from.signal != nullptr ? from.signal + batch_.first : values(from.node);
}

void Engine::gather(const Group& group, Floats& buffer) {
  sources_.resize(group.sources.size());
  for (std::size_t place = 0; place < sources_.size(); ++place) sources_[place] = source(group, place);
  sinks_.clear();
  for (const std::size_t node : group.nodes) sinks_.push_back(&buffer[node * stride_]);
}

double Engine::head_loss(std::size_t index, std::size_t first_output) {
  const Head& head = goal_->heads[index];
  std::vector<OutputColumns> columns(head.truth.size());
  for (std::size_t k = 0; k < columns.size(); ++k) {
    const std::size_t at = (first_output + k) * stride_;
    columns[k] = {&values_[at], &head.truth[k][batch_.first], &expected_[at], &output_gradients_[at],
                  &output_curvatures_[at]};
    if (!head.offsets.empty())
      kernels_->multiply(&head.offsets[k][batch_.first], ones_.data(), &values_[at], batch_.rows, true);
  }
  const std::array kernel{kernels_->logistic_loss, kernels_->softmax_loss, kernels_->squared_loss,
                          kernels_->poisson_loss};
  float* losses = &losses_[index * stride_];
  kernel.at(static_cast<std::size_t>(head.response))(columns.data(), columns.size(), &head.weights[batch_.first],
                                                     losses, batch_.rows);
  if (head.slack) apply_slack(head, *head.slack, columns, &head.weights[batch_.first], losses, batch_.rows);
  if (head.outlier_loss)
    kernels_->temper(*head.outlier_loss, columns[0], &head.weights[batch_.first], losses, batch_.rows);
  const double loss = kernels_->sum(losses, batch_.rows);
  if (units_ == Units::plain || !head.predicts_number() || head.total_weight == 0) return loss;

  const double variance = 2 * loss / head.total_weight + least_variance;
  if (!probing_) precisions_[first_output] = 1 / variance;
  for (float* column : {columns[0].gradient, columns[0].curvature, losses}) {
    kernels_->combine({&column, 1}, {&precisions_[first_output], 0, 0}, {&column, 1}, batch_.rows, false);
  }
  return head.total_weight / 2 * std::log(variance);
}

double Engine::forward(Batch batch) {
  batch_ = batch;
  reserve_rows(batch.rows);
  for (const Group& group : groups_) {
    gather(group, values_);
    if (group.is_product) {
      kernels_->multiply(sources_[1], sources_[2], sinks_[0], batch.rows, false);
      continue;
    }
    kernels_->combine({sources_.data(), sources_.size()}, {&weights_[group.first_weight], sources_.size(), 1},
                      {sinks_.data(), sinks_.size()}, batch.rows, false);
    for (const std::size_t node : group.nodes) {
      kernels_->activate(nodes_[node].activation, nodes_[node].shape, &values_[node * stride_], batch.rows);
    }
  }
  double loss = 0;
  for (std::size_t head = 0, output = 0; head < goal_->heads.size(); output += goal_->heads[head++].truth.size()) {
    loss += head_loss(head, output);
  }
  return loss;
}

void Engine::seed_output(std::size_t output) {
  reached_.assign(nodes_.size(), false);
  reached_[output] = true;
}

void Engine::propagate_product(const Group& group, std::size_t offset, std::size_t rows) {
  for (std::size_t place = 1; place <= 2 && reached_[group.nodes[0]]; ++place) {
    const Source& factor = group.sources[place];
    if (factor.signal != nullptr || !nodes_[factor.node].trainable) continue;
    kernels_->multiply(deltas(group.nodes[0]) + offset, source(group, 3 - place) + offset, deltas(factor.node) + offset,
                       rows, reached_[factor.node]);
    reached_[factor.node] = true;
  }
}

void Engine::propagate(std::size_t offset, std::size_t rows) {
  for (const Group& group : std::views::reverse(groups_)) {
    if (group.is_product) {
      propagate_product(group, offset, rows);
      continue;
    }
    const std::size_t width = group.sources.size();
    // Neighbours that were reached send their deltas back together, to neighbours that are in the same state.
    for (std::size_t begin = 0; begin < group.nodes.size(); begin += sources_.size() + 1) {
      sources_.clear();
      for (std::size_t i = begin; i < group.nodes.size() && reached_[group.nodes[i]]; ++i) {
        const std::size_t node = group.nodes[i];
        kernels_->apply_slope(nodes_[node].activation, nodes_[node].shape, values(node) + offset, deltas(node) + offset,
                              rows);
        sources_.push_back(deltas(node) + offset);
      }
      if (sources_.empty()) continue;
      const auto takes_deltas = [&](std::size_t place) {
        return place < width && group.sources[place].signal == nullptr && nodes_[group.sources[place].node].trainable;
      };
      for (std::size_t place = 1; place < width;) {
        if (!takes_deltas(place)) {
          ++place;
          continue;
        }
        const float* weights = &weights_[group.first_weight + begin * width + place];
        const bool add = reached_[group.sources[place].node];
        sinks_.clear();
        do {
          reached_[group.sources[place].node] = true;
          sinks_.push_back(deltas(group.sources[place++].node) + offset);
        } while (!add && takes_deltas(place) && !reached_[group.sources[place].node]);
        kernels_->combine({sources_.data(), sources_.size()}, {weights, 1, width}, {sinks_.data(), sinks_.size()}, rows,
                          add);
      }
    }
  }
}

const Floats& Engine::backward() {
  reached_.assign(nodes_.size(), false);
  std::fill_n(reached_.begin(), precisions_.size(), true);
  std::copy_n(output_gradients_.begin(), precisions_.size() * stride_, deltas_.begin());
  propagate(0, batch_.rows);
  for (const Group& group : groups_) {
    if (!nodes_[group.nodes[0]].trainable) continue;
    gather(group, deltas_);
    kernels_->cross({sinks_.data(), sinks_.size()}, {sources_.data(), sources_.size()}, batch_.rows,
                    &gradient_[group.first_weight], sources_.size(), false);
  }
  return gradient_;
}

void Engine::probe(std::span<const Shift> shifts, std::vector<ShiftEffect>& effects) {
  const std::size_t rows = batch_.rows;
  const std::size_t outputs = precisions_.size();
  const std::size_t heads = goal_->heads.size();
  const Floats base_losses(losses_.begin(), losses_.begin() + heads * stride_);
  const Floats base_gradients(output_gradients_.begin(), output_gradients_.begin() + outputs * stride_);
  const Floats base_points(values_.begin(), values_.begin() + outputs * stride_);
  Floats moved(rows);
  const auto subtract = [&](const float* after, const float* before, float* result, bool add) {
    constexpr std::array signs{1.0F, -1.0F};
    const std::array columns{after, before};
    kernels_->combine({columns.data(), 2}, {signs.data(), 0, 1}, {&result, 1}, rows, add);
  };

  probing_ = true;
  effects.resize(shifts.size());
  for (std::size_t i = 0; i < shifts.size(); ++i) {
    float& bias = weights_[nodes_[shifts[i].node].first_weight];
    const float original = std::exchange(bias, bias + shifts[i].amount);
    forward(batch_);
    bias = original;
    effects[i].change.resize(rows);
    effects[i].linear_change.resize(rows);
    for (std::size_t head = 0; head < heads; ++head) {
      subtract(&losses_[head * stride_], &base_losses[head * stride_], effects[i].change.data(), head > 0);
    }
    for (std::size_t output = 0; output < outputs; ++output) {
      subtract(values(output), &base_points[output * stride_], moved.data(), false);
      kernels_->multiply(moved.data(), &base_gradients[output * stride_], effects[i].linear_change.data(), rows,
                         output > 0);
    }
  }
  probing_ = false;
  forward(batch_);
}

}  // namespace limpid
