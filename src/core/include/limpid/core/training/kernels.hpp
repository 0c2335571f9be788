#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "limpid/core/activation.hpp"

namespace limpid {

/// Columns of single-precision values, one for each row.
template <typename Float>
struct ColumnList {
  Float* const* columns;
  std::size_t count;
};
using Sources = ColumnList<const float>;
using Sinks = ColumnList<float>;

/// The weight from source s to sink k is at `values[k * sink_stride + s * source_stride]`.
struct WeightGrid {
  const float* values;
  std::size_t sink_stride;
  std::size_t source_stride;
};

/// One output's part in a loss. `points` and `truth` are read, and the rest written.
struct OutputColumns {
  const float* points;
  const float* truth;
  float* expected;
  float* gradient;
  float* curvature;
};

struct AdamStep {
  float rate;
  float gradient_scale;
  float l1;
  float l2;
  /// One minus each decay to the power of the step count.
  float mean_correction;
  float square_correction;
};

/// The loops that take the time, compiled for each vector width. Columns are cache-aligned and
/// `rows` is a multiple of `row_block`.
struct Kernels {
  /// Sets each sink to its weighted sum of the sources, or adds that to it.
  void (*combine)(Sources sources, WeightGrid weights, Sinks sinks, std::size_t rows, bool add);

  /// Sets `result[i * stride + j]` to the dot product of left i and right j; with `lower`, at least where j <= i.
  void (*cross)(Sources left, Sources right, std::size_t rows, float* result, std::size_t stride, bool lower);

  void (*multiply)(const float* left, const float* right, float* result, std::size_t rows, bool add);
  void (*square_root)(const float* values, float* result, std::size_t rows);
  double (*sum)(const float* values, std::size_t rows);
  void (*activate)(Activation activation, float shape, float* sums, std::size_t rows);

  /// Multiplies `deltas` by the activation's slope where it gave `values`.
  void (*apply_slope)(Activation activation, float shape, const float* values, float* deltas, std::size_t rows);

  /// Weighted losses of each row, with their derivatives by the points. Only softmax has more than one output.
  using Loss = void (*)(const OutputColumns* outputs, std::size_t count, const float* weights, float* losses,
                        std::size_t rows);
  Loss logistic_loss;
  Loss softmax_loss;
  Loss squared_loss;
  Loss poisson_loss;

  /// Makes losses beyond `limit` times the row's weight grow only as their square root (Huber, 1964).
  void (*temper)(float limit, const OutputColumns& output, const float* weights, float* losses, std::size_t rows);

  /// For each entry, adds the `width` floats of its row in `values` to those of its bin. `width` is a multiple of 8.
  void (*histogram)(const std::uint32_t* rows, const std::uint16_t* bins, std::size_t entries, const float* values,
                    std::size_t width, float* totals);

  /// `movable` and `penalised` are 1 or 0 for each weight; all six arrays are padded like columns.
  void (*adam_step)(const AdamStep& step, const float* gradient, const float* movable, const float* penalised,
                    float* mean, float* square, float* weights, std::size_t count);
};

inline constexpr float adam_mean_decay = 0.9F;
inline constexpr float adam_square_decay = 0.99F;

/// Every set that this processor can run, widest last.
[[nodiscard]] std::vector<const Kernels*> supported_kernels();

/// The widest set.
[[nodiscard]] const Kernels& kernels();

}  // namespace limpid
