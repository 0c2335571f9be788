// Compiled once for each vector width; LIMPID_KERNELS names the result.
#include "limpid/core/training/kernels.hpp"

#include <Eigen/Core>
#include <utility>

#include "limpid/core/training/floats.hpp"

namespace limpid {
namespace {

#if defined(__AVX512F__)
constexpr std::size_t lanes = 16;
#elif defined(__AVX2__)
constexpr std::size_t lanes = 8;
#else
constexpr std::size_t lanes = 4;
#endif

using Vector [[gnu::vector_size(lanes * sizeof(float)), gnu::may_alias]] = float;
using Block = Eigen::Array<float, row_block, 1>;

/// Not `std::min`, whose one copy the linker might take from a wider build.
std::size_t least(std::size_t a, std::size_t b) { return a < b ? a : b; }

const Vector& vector_at(const float* place) { return *reinterpret_cast<const Vector*>(place); }
Vector& vector_at(float* place) { return *reinterpret_cast<Vector*>(place); }

auto view(const float* values, std::size_t rows) {
  return Eigen::Map<const Eigen::ArrayXf, Eigen::Aligned64>(values, rows);
}
auto view(float* values, std::size_t rows) { return Eigen::Map<Eigen::ArrayXf, Eigen::Aligned64>(values, rows); }
auto block(const float* values) { return Eigen::Map<const Block>(values); }
auto block(float* values) { return Eigen::Map<Block>(values); }

/// Keeps `Count` sinks by `Vectors` vectors of rows in registers while the sources stream past.
template <std::size_t Count, std::size_t Vectors>
void combine_tile(auto source_at, std::size_t sources, WeightGrid weights, float* const* sinks, std::size_t row,
                  bool add) {
  Vector sums[Count][Vectors];
  for (std::size_t k = 0; k < Count; ++k) {
    for (std::size_t v = 0; v < Vectors; ++v) sums[k][v] = add ? vector_at(sinks[k] + row + v * lanes) : Vector{};
  }
  const float* weight = weights.values;
#pragma GCC unroll 4
  for (std::size_t s = 0; s < sources; ++s, weight += weights.source_stride) {
    const float* source = source_at(s);
    for (std::size_t k = 0; k < Count; ++k) {
      for (std::size_t v = 0; v < Vectors; ++v)
        sums[k][v] += weight[k * weights.sink_stride] * vector_at(source + v * lanes);
    }
  }
  for (std::size_t k = 0; k < Count; ++k) {
    for (std::size_t v = 0; v < Vectors; ++v) vector_at(sinks[k] + row + v * lanes) = sums[k][v];
  }
}

/// Calls `tile` for runs of sinks, with each run's length as its template argument.
void in_groups(std::size_t count, auto tile) {
  std::size_t k = 0;
  for (; count - k >= 6 && count - k != 8; k += 6) tile.template operator()<6>(k);
  for (; count - k >= 4; k += 4) tile.template operator()<4>(k);
  for (; count - k >= 2; k += 2) tile.template operator()<2>(k);
  if (k < count) tile.template operator()<1>(k);
}

WeightGrid from(WeightGrid weights, std::size_t sink, std::size_t source) {
  return {weights.values + sink * weights.sink_stride + source * weights.source_stride, weights.sink_stride,
          weights.source_stride};
}

/// For many sinks it pays to copy the sources into strips that the nearest cache holds while every sink takes its
/// share.
void combine_many(Sources sources, WeightGrid weights, Sinks sinks, std::size_t rows, bool add) {
  constexpr std::size_t strip = 2 * lanes;
  constexpr std::size_t most_sources = 128;
  constexpr std::size_t most_rows = 256;
  alignas(64) static thread_local float packed[most_sources * most_rows];
  for (std::size_t top = 0; top < rows; top += most_rows) {
    const std::size_t height = least(most_rows, rows - top);
    for (std::size_t first = 0; first < sources.count; first += most_sources) {
      const std::size_t count = least(most_sources, sources.count - first);
      for (std::size_t s = 0; s < count; ++s) {
        const float* column = sources.columns[first + s] + top;
        const float* later = sources.columns[least(first + s + 4, sources.count - 1)] + top;
        for (std::size_t row = 0; row < height; row += strip) {
          __builtin_prefetch(later + row);
          vector_at(packed + row * count + s * strip) = vector_at(column + row);
          vector_at(packed + row * count + s * strip + lanes) = vector_at(column + row + lanes);
        }
      }
      for (std::size_t row = 0; row < height; row += strip) {
        const auto source = [start = packed + row * count](std::size_t s) { return start + s * strip; };
        in_groups(sinks.count, [&]<std::size_t Count>(std::size_t k) {
          combine_tile<Count, 2>(source, count, from(weights, k, first), sinks.columns + k, top + row,
                                 add || first > 0);
        });
      }
    }
  }
}

void combine(Sources sources, WeightGrid weights, Sinks sinks, std::size_t rows, bool add) {
  if (sinks.count >= 24 && sources.count >= 24) return combine_many(sources, weights, sinks, rows, add);
  in_groups(sinks.count, [&]<std::size_t Count>(std::size_t k) {
    constexpr std::size_t vectors = Count > 2 ? 2 : 8 / Count;
    std::size_t row = 0;
    const auto source = [&](std::size_t s) { return sources.columns[s] + row; };
    for (; row + vectors * lanes <= rows; row += vectors * lanes) {
      combine_tile<Count, vectors>(source, sources.count, from(weights, k, 0), sinks.columns + k, row, add);
    }
    for (; row < rows; row += 2 * lanes)
      combine_tile<Count, 2>(source, sources.count, from(weights, k, 0), sinks.columns + k, row, add);
  });
}

using Quad [[gnu::vector_size(4 * sizeof(float))]] = float;

template <std::size_t... Part>
Quad folded(Vector values, std::index_sequence<Part...> /*parts*/) {
  return (__builtin_shufflevector(values, values, 4 * Part, 4 * Part + 1, 4 * Part + 2, 4 * Part + 3) + ...);
}

/// The sum of each vector's lanes, four at a time.
Quad lane_totals(Vector a, Vector b, Vector c, Vector d) {
  const auto pairs = [](Vector wide_x, Vector wide_y) {
    const Quad x = folded(wide_x, std::make_index_sequence<lanes / 4>{});
    const Quad y = folded(wide_y, std::make_index_sequence<lanes / 4>{});
    return __builtin_shufflevector(x, y, 0, 4, 1, 5) + __builtin_shufflevector(x, y, 2, 6, 3, 7);
  };
  const Quad low = pairs(a, b);
  const Quad high = pairs(c, d);
  return __builtin_shufflevector(low, high, 0, 1, 4, 5) + __builtin_shufflevector(low, high, 2, 3, 6, 7);
}

template <std::size_t Left, std::size_t Right>
void cross_tile(const float* const* left, const float* const* right, std::size_t rows, float* result,
                std::size_t stride) {
  Vector sums[Left][Right] = {};
#pragma GCC unroll 2
  for (std::size_t row = 0; row < rows; row += lanes) {
    Vector rights[Right];
    for (std::size_t j = 0; j < Right; ++j) rights[j] = vector_at(right[j] + row);
    for (std::size_t i = 0; i < Left; ++i) {
      const Vector value = vector_at(left[i] + row);
      for (std::size_t j = 0; j < Right; ++j) sums[i][j] += value * rights[j];
    }
  }
  constexpr std::size_t count = Left * Right;
  const auto sum_at = [&](std::size_t i) { return sums[least(i, count - 1) % Left][least(i, count - 1) / Left]; };
#pragma GCC unroll 3
  for (std::size_t first = 0; first < count; first += 4) {
    const Quad totals = lane_totals(sum_at(first), sum_at(first + 1), sum_at(first + 2), sum_at(first + 3));
    for (std::size_t i = first; i < least(first + 4, count); ++i)
      result[i % Left * stride + i / Left] = totals[i - first];
  }
}

template <std::size_t Right>
void cross_strip(Sources left, std::size_t first, const float* const* right, std::size_t rows, float* result,
                 std::size_t stride) {
  std::size_t i = first;
  for (; i + 4 <= left.count; i += 4) cross_tile<4, Right>(left.columns + i, right, rows, result + i * stride, stride);
  for (; i + 2 <= left.count; i += 2) cross_tile<2, Right>(left.columns + i, right, rows, result + i * stride, stride);
  for (; i < left.count; ++i) cross_tile<1, Right>(left.columns + i, right, rows, result + i * stride, stride);
}

void cross(Sources left, Sources right, std::size_t rows, float* result, std::size_t stride, bool lower) {
  std::size_t j = 0;
  if (left.count == 1) {
    for (; j + 6 <= right.count; j += 6) cross_tile<1, 6>(left.columns, right.columns + j, rows, result + j, stride);
  }
  for (; j + 3 <= right.count; j += 3) cross_strip<3>(left, lower ? j : 0, right.columns + j, rows, result + j, stride);
  if (right.count - j == 2) cross_strip<2>(left, lower ? j : 0, right.columns + j, rows, result + j, stride);
  if (right.count - j == 1) cross_strip<1>(left, lower ? j : 0, right.columns + j, rows, result + j, stride);
}

void multiply(const float* left, const float* right, float* result, std::size_t rows, bool add) {
  if (add) {
    view(result, rows) += view(left, rows) * view(right, rows);
  } else {
    view(result, rows) = view(left, rows) * view(right, rows);
  }
}

void square_root(const float* values, float* result, std::size_t rows) {
  view(result, rows) = view(values, rows).sqrt();
}

double sum(const float* values, std::size_t rows) {
  constexpr std::size_t run = 512;
  double total = 0;
  for (std::size_t row = 0; row < rows; row += run) total += view(values + row, least(run, rows - row)).sum();
  return total;
}

constexpr float ln2 = 0.69314718F;

void activate(Activation activation, float shape, float* sums, std::size_t rows) {
  // Wider than the rounding of a short sum in single precision.
  constexpr float tolerance = 1e-6F;
  auto z = view(sums, rows);
  switch (activation) {
    case Activation::linear:
      break;
    case Activation::logistic:
      z = 0.5F + 0.5F * (0.5F * z).tanh();
      break;
    case Activation::tanh:
      z = z.tanh();
      break;
    case Activation::softsign:
      z /= shape + z.abs();
      break;
    case Activation::ramp:
      z = z.max(0.0F).min(1.0F);
      break;
    case Activation::hinge:
      z = z.max(0.0F);
      break;
    case Activation::step:
      for (std::size_t row = 0; row < rows; ++row) sums[row] = sums[row] >= -tolerance ? 1.0F : 0.0F;
      break;
    case Activation::strict_step:
      for (std::size_t row = 0; row < rows; ++row) sums[row] = sums[row] > tolerance ? 1.0F : 0.0F;
      break;
    case Activation::doublings:
      z = (z / shape).max(1.0F).log() / ln2;
      break;
  }
}

void apply_slope(Activation activation, float shape, const float* values, float* deltas, std::size_t rows) {
  const auto y = view(values, rows);
  auto delta = view(deltas, rows);
  switch (activation) {
    case Activation::linear:
      return;
    case Activation::logistic:
      delta *= y * (1 - y);
      return;
    case Activation::tanh:
      delta *= 1 - y.square();
      return;
    case Activation::softsign:
      delta *= (1 - y.abs()).square() / shape;
      return;
    case Activation::step:
    case Activation::strict_step:
      delta = 0;
      return;
    case Activation::ramp:
      for (std::size_t row = 0; row < rows; ++row) deltas[row] = values[row] < 1 ? deltas[row] : 0.0F;
      break;
    case Activation::doublings:
      delta *= (-ln2 * y).exp() / (shape * ln2);
      break;
    case Activation::hinge:
      break;
  }
  // The last three are flat where they give 0.
  for (std::size_t row = 0; row < rows; row += lanes) {
    vector_at(deltas + row) = vector_at(values + row) > 0 ? vector_at(deltas + row) : Vector{};
  }
}

/// Chances below e^-30 are as good as none, and their products would be slow denormal numbers.
constexpr float least_exponent = -30;

void logistic_loss(const OutputColumns* outputs, std::size_t /*count*/, const float* weights, float* losses,
                   std::size_t rows) {
  const OutputColumns out = *outputs;
  const auto z = view(out.points, rows);
  const auto weight = view(weights, rows);
  auto tail = view(out.curvature, rows);
  tail = (-z.abs()).max(least_exponent).exp();
  view(losses, rows) = weight * (z.max(0.0F) - z * view(out.truth, rows) + (1 + tail).log());
  for (std::size_t row = 0; row < rows; row += lanes) {
    const Vector larger = 1 / (1 + vector_at(out.curvature + row));
    const Vector smaller = vector_at(out.curvature + row) * larger;
    const Vector chance = vector_at(out.points + row) > 0 ? larger : smaller;
    vector_at(out.expected + row) = chance;
    vector_at(out.gradient + row) = vector_at(weights + row) * (chance - vector_at(out.truth + row));
    vector_at(out.curvature + row) = vector_at(weights + row) * larger * smaller;
  }
}

void softmax_loss(const OutputColumns* outputs, std::size_t count, const float* weights, float* losses,
                  std::size_t rows) {
  // Several vectors at once hide the latency of the exponential.
  for (std::size_t row = 0; row < rows; row += row_block) {
    Block most = block(outputs[0].points + row);
    for (std::size_t k = 1; k < count; ++k) most = most.max(block(outputs[k].points + row));
    Block total = Block::Zero();
    Block earned = Block::Zero();
    for (std::size_t k = 0; k < count; ++k) {
      const Block lead = block(outputs[k].points + row) - most;
      total += block(outputs[k].expected + row) = lead.max(least_exponent).exp();
      earned += lead * block(outputs[k].truth + row);
    }
    const Block weight = block(weights + row);
    block(losses + row) = weight * (total.log() - earned);
    const Block share = total.inverse();
    for (std::size_t k = 0; k < count; ++k) {
      const Block chance = (block(outputs[k].expected + row) * share).min(1.0F);
      block(outputs[k].expected + row) = chance;
      block(outputs[k].gradient + row) = weight * (chance - block(outputs[k].truth + row));
      block(outputs[k].curvature + row) = weight * chance * (1 - chance);
    }
  }
}

void squared_loss(const OutputColumns* outputs, std::size_t /*count*/, const float* weights, float* losses,
                  std::size_t rows) {
  const OutputColumns out = *outputs;
  const auto error = view(out.points, rows) - view(out.truth, rows);
  view(out.expected, rows) = view(out.points, rows);
  view(out.curvature, rows) = view(weights, rows);
  view(out.gradient, rows) = view(weights, rows) * error;
  view(losses, rows) = 0.5F * view(out.gradient, rows) * error;
}

/// Half the Poisson deviance, for a positive truth whose logarithm the points predict.
void poisson_loss(const OutputColumns* outputs, std::size_t /*count*/, const float* weights, float* losses,
                  std::size_t rows) {
  const OutputColumns out = *outputs;
  const auto truth = view(out.truth, rows);
  const auto weight = view(weights, rows);
  const auto z = view(out.points, rows).max(least_exponent).min(-least_exponent);
  auto mean = view(out.expected, rows);
  mean = z.exp();
  view(out.curvature, rows) = weight * mean;
  view(out.gradient, rows) = weight * (mean - truth);
  view(losses, rows) = weight * (mean - truth + truth * (truth.max(1e-30F).log() - z)).max(0.0F);
}

void temper(float limit, const OutputColumns& output, const float* weights, float* losses, std::size_t rows) {
  for (std::size_t row = 0; row < rows; row += row_block) {
    const Block factor = (limit * block(weights + row) / block(losses + row).max(1e-30F)).min(1.0F).sqrt();
    block(losses + row) *= factor * (2 - factor);
    block(output.gradient + row) *= factor;
    block(output.curvature + row) *= factor;
  }
}

template <std::size_t Octets>
void add_to_bins(const std::uint32_t* rows, const std::uint16_t* bins, std::size_t entries, const float* values,
                 std::size_t width, float* totals) {
  using Run = Eigen::Array<float, 8 * Octets, 1>;
  for (std::size_t i = 0; i < entries; ++i) {
    Eigen::Map<Run>(totals + bins[i] * width) += Eigen::Map<const Run>(values + rows[i] * width);
  }
}

void histogram(const std::uint32_t* rows, const std::uint16_t* bins, std::size_t entries, const float* values,
               std::size_t width, float* totals) {
  for (std::size_t done = 0; done < width; done += 32) {
    const std::size_t left = width - done;
    const auto add = left >= 32   ? add_to_bins<4>
                     : left == 24 ? add_to_bins<3>
                     : left == 16 ? add_to_bins<2>
                                  : add_to_bins<1>;
    add(rows, bins, entries, values + done, width, totals + done);
  }
}

void adam_step(const AdamStep& step, const float* gradient, const float* movable, const float* penalised, float* mean,
               float* square, float* weights, std::size_t count) {
  // The floor under the gradient keeps the moments of dead units from decaying into denormal numbers.
  constexpr float floor = 1e-12F;
  for (std::size_t i = 0; i < count; i += row_block) {
    const Block weight = block(weights + i);
    const Block penalty = block(penalised + i);
    const Block slope = step.gradient_scale * block(gradient + i) + step.l2 * penalty * weight + floor;
    block(mean + i) += (1 - adam_mean_decay) * (slope - block(mean + i));
    block(square + i) += (1 - adam_square_decay) * (slope.square() - block(square + i));
    const Block rate =
        step.rate * block(movable + i) / ((block(square + i) * (1 / step.square_correction)).sqrt() + 1e-7F);
    const Block moved = weight - rate * block(mean + i) * (1 / step.mean_correction);
    // L1 as a proximal step, which reaches exact zeros.
    const Block shrink = rate * step.l1 * penalty;
    block(weights + i) = moved - moved.min(shrink).max(-shrink);
  }
}

}  // namespace

extern const Kernels LIMPID_KERNELS;
const Kernels LIMPID_KERNELS{combine,       cross,        multiply,     square_root,  sum,    activate,  apply_slope,
                             logistic_loss, softmax_loss, squared_loss, poisson_loss, temper, histogram, adam_step};

}  // namespace limpid
