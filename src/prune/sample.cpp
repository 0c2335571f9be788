#include "sample.hpp"

#include <algorithm>
#include <bit>
#include <numbers>
#include <numeric>
#include <utility>

#include "limpid/core/evaluator.hpp"
#include "limpid/core/training/kernels.hpp"
#include "limpid/data/decimal.hpp"
#include "limpid/data/random.hpp"

namespace limpid {
namespace {

constexpr std::size_t most_category_bins = 1000;

RankedColumn rank_column(const Column& column, const Rows& rows) {
  RankedColumn ranked{.source = &column, .ranks = std::vector<std::uint32_t>(rows.size())};
  if (!column.numeric()) {
    ranked.values.resize(column.missing_code());
    std::iota(ranked.values.begin(), ranked.values.end(), 0);
    std::ranges::transform(rows, ranked.ranks.begin(), [&](Row row) { return column.codes[row]; });
    return ranked;
  }
  // Most columns repeat their values, so only the distinct ones, found by hashing, are sorted.
  constexpr auto empty = std::numeric_limits<std::uint32_t>::max();
  std::vector<std::uint32_t> places(std::bit_ceil(2 * rows.size()), empty);
  std::vector<std::pair<double, std::uint32_t>> distinct;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    const double value =
        column.missing(rows[i]) ? std::numeric_limits<double>::infinity() : column.numbers[rows[i]] + 0.0;
    std::size_t place = scramble(std::bit_cast<std::uint64_t>(value)) & (places.size() - 1);
    while (places[place] != empty && distinct[places[place]].first != value) place = (place + 1) & (places.size() - 1);
    if (places[place] == empty) places[place] = distinct.emplace_back(value, distinct.size()).second;
    ranked.ranks[i] = places[place];
  }
  std::ranges::sort(distinct, {}, &std::pair<double, std::uint32_t>::first);
  for (const auto& [value, first_met] : distinct) {
    places[first_met] = ranked.values.size();
    if (std::isfinite(value)) ranked.values.push_back(value);
  }
  for (std::uint32_t& rank : ranked.ranks) rank = places[rank];
  return ranked;
}

/// Keeps the values that the rows have, and returns how many rows have each, and last how many have none.
std::vector<std::uint32_t> take_ranks(SampleColumn& column, const RankedColumn& ranked,
                                      std::span<const std::uint32_t> positions) {
  std::vector<std::uint32_t> tally(ranked.values.size() + 1);
  for (const std::uint32_t position : positions) ++tally[ranked.ranks[position]];
  std::vector<std::uint32_t> kept;
  for (std::uint32_t rank = 0; rank < ranked.values.size(); ++rank) {
    if (tally[rank] > 0) kept.push_back(rank);
  }
  if (!column.ordered())
    std::ranges::stable_sort(kept, std::greater{}, [&](std::uint32_t rank) { return tally[rank]; });
  for (const std::uint32_t rank : kept) column.values.push_back(ranked.values[rank]);
  kept.push_back(ranked.values.size());

  std::vector<std::uint32_t> counts;
  for (const std::uint32_t rank : kept) counts.push_back(std::exchange(tally[rank], counts.size()));
  column.ranks.resize(positions.size());
  std::ranges::transform(positions, column.ranks.begin(),
                         [&](std::uint32_t position) { return tally[ranked.ranks[position]]; });
  column.has_missing = counts.back() > 0;
  return counts;
}

/// Bins of about equal size, finer in the tails, that end at round numbers.
void bin_numbers(SampleColumn& column, std::span<const std::uint32_t> counts) {
  const std::vector<double>& values = column.values;
  std::vector<std::uint32_t> below(values.size());
  std::partial_sum(counts.begin(), counts.end() - 1, below.begin());
  const double total = below.back();
  const auto quantile = [&](double share) {
    return values[std::ranges::lower_bound(below, std::min(share, 1.0) * total) - below.begin()];
  };
  column.centre = round_between(column, quantile(0.4), quantile(0.6));

  const double bins = std::clamp(std::sqrt(total), 12.0, 28.0);
  column.starts = {0};
  if (values.size() <= bins) {
    for (std::uint32_t rank = 1; rank < values.size(); ++rank) column.starts.push_back(rank);
  } else {
    // A value that fills several bins, as 0 often does, is left out of the count.
    const std::size_t mode = std::max_element(counts.begin(), counts.end() - 1) - counts.begin();
    const double excess = std::max(0.0, counts[mode] - total / bins) * 0.7;
    const auto place = [&](double step) {
      const double even = step / bins;
      const double rows = (0.4 * even + 0.6 * even * even * (3 - 2 * even)) * (total - excess);
      return quantile((rows + (rows > below[mode] - counts[mode] ? excess : 0)) / total);
    };
    for (int step = 1; step < bins; ++step) {
      const double cut = round_between(column, place(step - 0.35), place(step + 0.35));
      column.starts.push_back(column.rank_of(cut));
    }
    if (excess > 0)
      column.starts.insert(column.starts.end(),
                           {static_cast<std::uint32_t>(mode), static_cast<std::uint32_t>(mode + 1)});
    std::ranges::sort(column.starts);
    column.starts.erase(std::ranges::unique(column.starts).begin(), column.starts.end());
    if (column.starts.back() == values.size()) column.starts.pop_back();
  }
  for (std::size_t bin = 1; bin < column.starts.size(); ++bin) {
    column.knots.push_back(round_between(column, values[column.starts[bin] - 1], values[column.starts[bin]]));
  }
  column.starts.push_back(values.size());

  const double median = quantile(0.5);
  const double top = quantile(0.99);
  if (const auto positive = std::ranges::upper_bound(values, 0.0);
      column.source->spec.kind == Kind::number && values[0] >= 0 && values.size() > 4) {
    column.least_positive = roundest_between(*positive / 2, *positive);
    const double low = std::max(quantile(0.01), *positive);
    if (top > 3 * low) column.logs.resize(padded_rows(column.ranks.size()));
    column.long_tailed = !column.logs.empty() && top - median > 4 * (median - quantile(0.01));
  }
}

/// Spreads a function of the values over the rows, and returns its mean in each bin.
std::vector<float> spread_over_rows(const SampleColumn& column, std::span<const std::uint32_t> counts,
                                    const Floats& by_rank, Floats& by_row) {
  by_row.resize(padded_rows(column.ranks.size()));
  std::ranges::transform(column.ranks, by_row.begin(), [&](std::uint32_t rank) { return by_rank[rank]; });
  std::vector<float> means;
  for (std::size_t bin = 0; bin + 1 < column.starts.size(); ++bin) {
    double sum = 0;
    double rows = 0;
    for (std::uint32_t rank = column.starts[bin]; rank < column.starts[bin + 1]; ++rank) {
      sum += static_cast<double>(by_rank[rank]) * counts[rank];
      rows += counts[rank];
    }
    means.push_back(sum / rows);
  }
  return means;
}

void scale_numbers(SampleColumn& column, std::span<const std::uint32_t> counts) {
  const std::vector<double>& values = column.values;
  column.scale = std::max({values.back() / 2 - column.centre / 2, column.centre / 2 - values.front() / 2,
                           std::numeric_limits<double>::min()});
  const auto scaled = [&](double value) {
    return static_cast<float>(value / column.scale - column.centre / column.scale);
  };
  Floats by_rank(padded_rows(values.size() + 1));
  std::ranges::transform(values, by_rank.begin(), scaled);
  column.bins.means = spread_over_rows(column, counts, by_rank, column.scaled);
  std::ranges::transform(column.knots, std::back_inserter(column.bins.knots), scaled);
  if (!column.logs.empty()) {
    std::ranges::transform(values, by_rank.begin(),
                           [&](double value) { return std::min(value / column.least_positive, 1e38); });
    kernels().activate(Activation::doublings, 1, by_rank.data(), by_rank.size());
    column.log_means = spread_over_rows(column, counts, by_rank, column.logs);
    for (const double knot : column.knots)
      column.log_knots.push_back(std::log2(std::max(knot / column.least_positive, 1.0)));
  }
}

/// In proportion to the logarithm of the number of such sets. A set and its complement are one split.
std::vector<float> set_charges(std::size_t categories) {
  std::vector<float> charges(categories + 1);
  double logarithm = 0;
  for (std::size_t size = 1; 2 * size <= categories; ++size) {
    logarithm += std::log((categories + 1.0 - size) / size) - (2 * size == categories ? std::log(2.0) : 0);
    charges[size] = charges[categories - size] = 0.7 * logarithm;
  }
  return charges;
}

SampleColumn sample_column(const RankedColumn& ranked, std::span<const std::uint32_t> positions, Form form) {
  SampleColumn column{{.source = ranked.source}};
  const std::vector<std::uint32_t> counts = take_ranks(column, ranked, positions);
  if (column.numeric() && !column.values.empty()) {
    bin_numbers(column, counts);
    scale_numbers(column, counts);
  } else {
    column.starts.resize(std::min(column.values.size(), most_category_bins));
    std::iota(column.starts.begin(), column.starts.end(), 0);
    column.starts.push_back(column.values.size());
    column.set_charges = set_charges(column.values.size() + (column.has_missing ? 1 : 0));
  }
  column.bins.count = column.starts.size() - 1;
  std::vector<std::uint16_t> bin_of_rank(counts.size(), column.bins.count);
  for (std::size_t bin = 0; bin < column.bins.count; ++bin) {
    std::fill(bin_of_rank.begin() + column.starts[bin], bin_of_rank.begin() + column.starts[bin + 1], bin);
  }
  std::vector<std::uint16_t> bin_of_row(positions.size());
  std::ranges::transform(column.ranks, bin_of_row.begin(), [&](std::uint32_t rank) { return bin_of_rank[rank]; });
  column.bins.fill(bin_of_row);
  // The charge makes a threshold prove itself against a slope. In the logic form it has no such rival.
  column.bins.charge = (form == Form::logic ? 0.35 : 0.8) * std::log(std::max(column.bins.count - 1.0, 1.0));
  return column;
}

}  // namespace

double round_between(const SampleColumn& column, double low, double high) {
  if (column.source->spec.kind != Kind::date) return roundest_between(low, high);
  const double day = std::round(std::midpoint(low, high));
  return day >= low && day <= high ? day : high;
}

std::vector<RankedColumn> rank_columns(const Problem& problem) {
  std::vector<RankedColumn> ranked(problem.inputs.size());
  parallel_for(ranked.size(), [&](std::size_t i) { ranked[i] = rank_column(*problem.inputs[i], problem.rows); });
  return ranked;
}

void Bins::fill(std::span<const std::uint16_t> bin_of_row) {
  std::vector<std::uint32_t> sizes(count + 1);
  for (const std::uint16_t bin : bin_of_row) ++sizes[bin];
  fullest = std::ranges::max_element(sizes) - sizes.begin();
  // One spare entry lets the loop write without a branch.
  const std::size_t listed = bin_of_row.size() - sizes[fullest];
  rows.resize(listed + 1);
  bins.resize(listed + 1);
  std::size_t next = 0;
  for (std::uint32_t row = 0; row < bin_of_row.size(); ++row) {
    rows[next] = row;
    bins[next] = bin_of_row[row];
    next += bin_of_row[row] != fullest ? 1 : 0;
  }
  rows.pop_back();
  bins.pop_back();
}

std::uint32_t SampleColumn::rank_of(double value) const {
  return std::ranges::lower_bound(values, value) - values.begin();
}

Sample::Sample(const Problem& posed, std::span<const RankedColumn> ranked, Rows chosen,
               std::optional<std::uint64_t> seed)
    : problem{&posed}, rows{std::move(chosen)}, columns(ranked.size()), goal{.rows = rows.size()} {
  std::vector<std::uint32_t> positions;
  auto next = posed.rows.begin();
  for (const Row row : rows) positions.push_back((next = std::find(next, posed.rows.end(), row)) - posed.rows.begin());
  if (seed) Random{*seed}.shuffle(positions);
  std::ranges::transform(positions, rows.begin(), [&](std::uint32_t position) { return posed.rows[position]; });
  parallel_for(columns.size(), [&](std::size_t i) { columns[i] = sample_column(ranked[i], positions, posed.form); });

  goal.heads.resize(posed.targets.size());
  for (std::size_t t = 0; t < posed.targets.size(); ++t) {
    const TargetColumn& target = posed.targets[t];
    const bool two = target.column.spec.labels.size() == 2;
    set_response(t, target.task == Task::numbers ? Response::number
                    : two                        ? Response::two_classes
                                                 : Response::many_classes);
  }
}

void Sample::set_response(std::size_t target, Response response) {
  std::vector<double> weights;
  weights.reserve(rows.size());
  for (const Row row : rows) weights.push_back(problem->balanced_weight(problem->targets[target], row));
  goal.heads[target] = make_head(response, problem->targets[target].column, rows, weights);
  if (problem->base == nullptr) return;
  const Target& earlier = problem->base->targets[target];
  Head& head = goal.heads[target];
  const double scale = response == Response::number ? head.scale : addable_doubling(response) / std::numbers::ln2;
  for (const std::vector<double>& points :
       unit_values(problem->base->network, earlier.outputs, *problem->table, rows)) {
    std::ranges::transform(points, head.offsets.emplace_back(padded_rows(rows.size())).begin(),
                           [&](double each) { return (each - earlier.cutoff) / scale; });
  }
}

}  // namespace limpid
