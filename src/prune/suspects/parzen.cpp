#include "suspects/parzen.hpp"

#include <algorithm>
#include <numeric>

#include "network_builder.hpp"
#include "scan.hpp"
#include "stages.hpp"

namespace limpid {
namespace {

constexpr std::size_t most_patterns = 3072;
constexpr std::size_t rows_at_once = 12;
constexpr std::size_t rows_for_width = 1000;

/// A signal as a coordinate: centred, weighted, and kept from letting one wild cell decide.
struct Coordinate {
  float mean = 0;
  float factor = 0;
  float weight = 0;

  [[nodiscard]] float of(float value) const { return weight * std::clamp((value - mean) * factor, -3.5F, 3.5F); }
};

void offer(Neighbours& nearest, Row row, float distance) {
  std::size_t place = std::min(nearest.count, Neighbours::most - 1);
  for (; place > 0 && nearest.distances[place - 1] > distance; --place) {
    nearest.distances[place] = nearest.distances[place - 1];
    nearest.rows[place] = nearest.rows[place - 1];
  }
  nearest.distances[place] = distance;
  nearest.rows[place] = row;
  nearest.count = std::min(nearest.count + 1, Neighbours::most);
}

void answer(const Problem& problem, const Neighbours& nearest, std::span<const float> trust, float width,
            std::span<float> result) {
  const TargetColumn& target = problem.targets[0];
  // A trace of every answer keeps each chance above zero.
  std::ranges::fill(result, target.task == Task::classes ? 0.05F / result.size() : 0);
  float total = target.task == Task::classes ? 0.05F : 1e-6F;
  for (std::size_t i = 0; i < nearest.count; ++i) {
    const Row row = nearest.rows[i];
    const float kernel = trust[row] * std::exp((nearest.distances[0] - nearest.distances[i]) / width);
    total += kernel;
    if (target.task == Task::classes) {
      result[target.column.codes[row]] += kernel;
    } else {
      result[0] += kernel * target.standardised(row);
    }
  }
  for (float& value : result) value /= total;
}

}  // namespace

std::vector<Neighbours> find_neighbours(Workshop& shop, std::span<const Row> rows) {
  const Sample& sample = shop.sample;
  std::vector<float> gains(sample.columns.size());
  for (const Finding& finding : screen_columns(shop)) gains[finding.axis] = finding.gain;
  const float best = std::ranges::max(gains) + 1;

  Node inputs;
  std::vector<Coordinate> coordinates;
  // The sample is shuffled, so its first rows are a fair share of it.
  const std::size_t patterns = std::min(sample.rows.size(), most_patterns);
  std::vector<Floats> columns(1, Floats(padded_rows(patterns)));
  for (const auto& signal : encode_columns(shop)) {
    const Leaf& leaf = leaf_of(inputs.terms.emplace_back(signal));
    const Spread spread = spread_of(leaf.values, sample.rows.size());
    const Coordinate& coordinate =
        coordinates.emplace_back(spread.mean, leaf.feature.is_condition() ? 1.6 : 1 / std::max(spread.deviation, 1e-6),
                                 std::pow((gains[leaf.feature.column] + 1) / best, 0.25));
    Floats& column = columns.emplace_back(padded_rows(patterns));
    for (std::size_t i = 0; i < patterns; ++i) {
      column[i] = coordinate.of(leaf.values[i]);
      columns[0][i] += column[i] * column[i];
    }
  }
  const std::vector<Term> cells = on_rows({.nodes = {inputs}}, sample, rows).nodes[0].terms;

  // |p - q|² is |p|² - 2 p·q but for a part that is the same for every pattern p.
  std::vector<const float*> sources;
  for (const Floats& column : columns) sources.push_back(column.data());
  std::vector<Floats> distances(rows_at_once, columns[0]);
  std::vector<float*> sinks;
  for (Floats& column : distances) sinks.push_back(column.data());
  std::vector<float> weights(rows_at_once * sources.size(), 1);
  std::vector<Neighbours> neighbours(rows.size());
  for (std::size_t first = 0; first < rows.size(); first += rows_at_once) {
    const std::size_t count = std::min(rows_at_once, rows.size() - first);
    for (std::size_t i = 0; i < count; ++i) {
      for (std::size_t c = 0; c < cells.size(); ++c)
        weights[i * sources.size() + c + 1] = -2 * coordinates[c].of(cells[c].signal->values[first + i]);
    }
    kernels().combine({sources.data(), sources.size()}, {weights.data(), sources.size(), 1}, {sinks.data(), count},
                      padded_rows(patterns), false);
    for (std::size_t i = 0; i < count; ++i) {
      Neighbours& nearest = neighbours[first + i];
      float limit = std::numeric_limits<float>::infinity();
      for (std::size_t pattern = 0; pattern < patterns; ++pattern) {
        if (!(sinks[i][pattern] < limit)) continue;
        offer(nearest, sample.rows[pattern], sinks[i][pattern]);
        if (nearest.count == Neighbours::most) limit = nearest.distances.back();
      }
    }
  }
  return neighbours;
}

std::vector<float> parzen_answers(const Problem& problem, std::span<const Neighbours> neighbours,
                                  std::span<const float> trust) {
  const TargetColumn& target = problem.targets[0];
  const std::size_t outputs = target.outputs();
  const std::size_t stride = 1 + neighbours.size() / rows_for_width;
  double reach = 1e-6;
  for (const Neighbours& nearest : neighbours)
    reach +=
        (nearest.distances[std::max<std::size_t>(nearest.count, 1) - 1] - nearest.distances[0]) / neighbours.size();

  std::vector<float> answers(neighbours.size() * outputs);
  const auto error = [&](float share) {
    double squares = 0;
    for (std::size_t i = 0; i < neighbours.size(); i += stride) {
      const std::span result{answers.data(), outputs};
      answer(problem, neighbours[i], trust, share * reach, result);
      squares += trust[problem.rows[i]] * target.squared_error(problem.rows[i], result);
    }
    return std::pair{squares, share};
  };
  const float width = reach * std::min({error(0.04F), error(0.1F), error(0.25F), error(0.6F), error(2)}).second;
  for (std::size_t i = 0; i < neighbours.size(); ++i)
    answer(problem, neighbours[i], trust, width, std::span{answers}.subspan(i * outputs, outputs));
  return answers;
}

}  // namespace limpid
