#include "suspects/contradictions.hpp"

#include <algorithm>
#include <bit>

#include "limpid/data/random.hpp"

namespace limpid {
namespace {

double cell_of(const Column& column, Row row) {
  if (!column.numeric()) return column.codes[row];
  return column.missing(row) ? std::numeric_limits<double>::infinity() : column.numbers[row] + 0.0;
}

Contradiction weigh(const TargetColumn& target, Rows rows, double tolerance) {
  const auto answer = [&](Row row) { return cell_of(target.column, row); };
  std::ranges::stable_sort(rows, {}, answer);
  const double reach = target.task == Task::numbers ? 2 * tolerance : 0;
  std::size_t most_solved = 0;
  for (std::size_t low = 0, high = 0; high < rows.size(); ++high) {
    while (answer(rows[high]) - answer(rows[low]) > reach) ++low;
    most_solved = std::max(most_solved, high - low + 1);
  }
  Contradiction group{.unsolvable = rows.size() - most_solved};
  if (target.task == Task::numbers) {
    std::vector<double> values;
    std::ranges::transform(rows, std::back_inserter(values), answer);
    group.squares = rows.size() * std::pow(spread_of(values).deviation / target.spread.deviation, 2);
  }
  group.rows = std::move(rows);
  return group;
}

}  // namespace

std::vector<Contradiction> find_contradictions(const Problem& problem, std::span<const Row> rows, double tolerance) {
  const TargetColumn& target = problem.targets[0];
  std::vector<std::pair<std::uint64_t, Row>> hashed;
  for (const Row row : rows) {
    if (!target.column.missing(row)) hashed.emplace_back(0, row);
  }
  // Two different rows share 64 bits by chance about once in ten million tables of a million rows.
  for (const Column* column : problem.inputs) {
    for (auto& [hash, row] : hashed) hash = scramble(hash + std::bit_cast<std::uint64_t>(cell_of(*column, row)) + 1);
  }
  std::ranges::sort(hashed);
  std::vector<Contradiction> groups;
  for (std::size_t first = 0, end = 0; first < hashed.size(); first = end) {
    Rows same;
    for (; end < hashed.size() && hashed[end].first == hashed[first].first; ++end) same.push_back(hashed[end].second);
    if (same.size() == 1) continue;
    if (Contradiction group = weigh(target, std::move(same), tolerance); group.unsolvable > 0)
      groups.push_back(std::move(group));
  }
  std::ranges::sort(groups, {}, [](const Contradiction& group) {
    return std::tuple{-group.squares, -static_cast<double>(group.unsolvable), std::ranges::min(group.rows)};
  });
  return groups;
}

}  // namespace limpid
