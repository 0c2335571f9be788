#include "limpid/core/training/kernels.hpp"

#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators_range.hpp>
#include <cmath>

#include "limpid/core/training/floats.hpp"
#include "limpid/data/random.hpp"

namespace limpid {
namespace {

constexpr std::size_t rows = 7 * row_block;

struct Columns {
  Columns(std::size_t count, Random& random) : values(count, Floats(rows)) {
    for (Floats& column : values) {
      for (float& value : column) value = random.uniform(-1, 1);
      pointers.push_back(column.data());
    }
  }

  [[nodiscard]] Sources sources() const { return {pointers.data(), pointers.size()}; }

  std::vector<Floats> values;
  std::vector<float*> pointers;
};

}  // namespace

TEST_CASE("products match plain loops at every vector width and shape", "[core]") {
  const Kernels& set = *GENERATE(from_range(supported_kernels()));
  const std::size_t sinks = GENERATE(1, 3, 8, 13);
  const std::size_t sources = GENERATE(1, 8, 53);
  Random random{sinks * sources};
  const Columns in{sources, random};
  const Columns weights{sinks, random};
  Columns out{sinks, random};
  std::vector<float> grid;
  for (const Floats& line : weights.values) grid.insert(grid.end(), line.begin(), line.begin() + sources);

  set.combine(in.sources(), {grid.data(), sources, 1}, {out.pointers.data(), sinks}, rows, false);
  std::vector<float> products(sinks * sources);
  set.cross(weights.sources(), in.sources(), rows, products.data(), sources, false);

  double worst = 0;
  for (std::size_t k = 0; k < sinks; ++k) {
    for (std::size_t row = 0; row < rows; ++row) {
      double sum = 0;
      for (std::size_t s = 0; s < sources; ++s) sum += grid[k * sources + s] * in.values[s][row];
      worst = std::max(worst, std::abs(sum - out.values[k][row]));
    }
    for (std::size_t s = 0; s < sources; ++s) {
      double sum = 0;
      for (std::size_t row = 0; row < rows; ++row) sum += weights.values[k][row] * in.values[s][row];
      worst = std::max(worst, std::abs(sum - products[k * sources + s]));
    }
  }
  CHECK(worst < 1e-4);
}

TEST_CASE("class losses match their formulas at every vector width", "[core]") {
  const Kernels& set = *GENERATE(from_range(supported_kernels()));
  Random random{1};
  Columns points{2, random};
  Columns results{7, random};
  const Floats ones(rows, 1);
  const Floats zeros(rows, 0);
  const auto& out = results.pointers;
  const std::vector<OutputColumns> outputs{{points.pointers[0], ones.data(), out[0], out[1], out[2]},
                                           {points.pointers[1], zeros.data(), out[3], out[4], out[5]}};
  const bool softmax = GENERATE(false, true);
  (softmax ? set.softmax_loss : set.logistic_loss)(outputs.data(), softmax ? 2 : 1, ones.data(), out[6], rows);
  double worst = 0;
  for (std::size_t row = 0; row < rows; ++row) {
    const double chance = 1 / (1 + std::exp((softmax ? points.values[1][row] : 0) - points.values[0][row]));
    worst = std::max({worst, std::abs(out[6][row] + std::log(chance)), std::abs(out[0][row] - chance),
                      std::abs(out[1][row] - (chance - 1)), std::abs(out[2][row] - chance * (1 - chance))});
  }
  CHECK(worst < 1e-5);
}

}  // namespace limpid
