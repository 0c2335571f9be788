#include "suspects/forest.hpp"

#include <algorithm>
#include <numeric>

namespace limpid {
namespace {

constexpr std::size_t trees = 24;
constexpr std::size_t least_rows_to_split = 6;
constexpr std::size_t deepest = 40;

/// Holds from a rank up or, for categories without order, for those that a hash picks.
struct Test {
  const SampleColumn* column = nullptr;
  std::uint32_t rank = 0;
  std::uint64_t salt = 0;

  [[nodiscard]] bool holds_at(std::uint32_t own) const {
    return salt == 0 ? own >= rank : own == rank || (scramble(own + salt) & 3U) == 0;
  }

  /// Gaps count as the highest value, and so do categories that the sample lacks.
  [[nodiscard]] bool holds_in(Row row) const {
    const Column& cells = *column->source;
    if (cells.missing(row)) return holds_at(column->missing_rank());
    const std::vector<double>& values = column->values;
    if (salt != 0) return holds_at(std::ranges::find(values, cells.codes[row]) - values.begin());
    const double value = cells.numeric() ? cells.numbers[row] : cells.codes[row];
    return rank < values.size() && value >= std::midpoint(values[rank - 1], values[rank]);
  }
};

/// Grows a tree, and sends the rows that are asked about down it as it does, so that it need not be kept.
class Grower {
 public:
  Grower(const Sample& sample, const Floats& weights, std::span<const Row> asked, Random random)
      : answers(asked.size() * sample.problem->targets[0].outputs()),
        sample_{sample},
        weights_{weights},
        asked_{asked},
        random_{random},
        outputs_{sample.problem->targets[0].outputs()},
        tries_{static_cast<std::size_t>(2 + std::sqrt(sample.columns.size()) / 2)},
        side_(outputs_ + 1) {
    const TargetColumn& target = sample.problem->targets[0];
    for (std::size_t i = 0; i < sample.rows.size(); ++i) {
      const bool is_number = target.task == Task::numbers;
      places_.push_back(is_number ? 0 : target.column.codes[sample.rows[i]]);
      amounts_.push_back(weights[i] * (is_number ? target.standardised(sample.rows[i]) : 1));
    }
  }

  std::vector<float> answers;

  void grow(std::span<std::uint32_t> rows, std::span<std::uint32_t> asked, std::size_t depth) {
    if (asked.empty()) return;
    const std::vector<float> whole = totals_of(rows);
    const bool is_pure = outputs_ > 1 && *std::max_element(whole.begin(), whole.end() - 1) > 0.97F * whole.back();
    const Test test = rows.size() < least_rows_to_split || is_pure || depth == deepest ? Test{} : best_test(rows);
    if (test.column == nullptr) {
      for (const std::uint32_t i : asked) {
        for (std::size_t k = 0; k < outputs_; ++k)
          answers[i * outputs_ + k] += whole[k] / (whole.back() + 1e-9F) / trees;
      }
      return;
    }
    const std::size_t inside = rows.size() - std::ranges::partition(rows, [&](std::uint32_t i) {
                                               return test.holds_at(test.column->ranks[i]);
                                             }).size();
    const std::size_t sent =
        asked.size() - std::ranges::partition(asked, [&](std::uint32_t i) { return test.holds_in(asked_[i]); }).size();
    grow(rows.first(inside), asked.first(sent), depth + 1);
    grow(rows.subspan(inside), asked.subspan(sent), depth + 1);
  }

 private:
  /// The amount for each output, and last the weight.
  [[nodiscard]] std::vector<float> totals_of(std::span<const std::uint32_t> rows) const {
    std::vector<float> totals(outputs_ + 1);
    for (const std::uint32_t i : rows) {
      totals[places_[i]] += amounts_[i];
      totals.back() += weights_[i];
    }
    return totals;
  }

  /// Of a few that fall between two rows drawn at random, the one that lowers the squared error most.
  Test best_test(std::span<const std::uint32_t> rows) {
    // A large node is judged by some of its rows.
    const auto some = rows.first(std::min<std::size_t>(rows.size(), 400));
    const std::vector<float> total = totals_of(some);
    Test best;
    float most = -1;
    for (std::size_t tried = 0, drawn = 0; tried < tries_ && drawn < 4 * tries_; ++drawn) {
      Test test{&sample_.columns[random_.below(sample_.columns.size())]};
      const std::uint32_t* ranks = test.column->ranks.data();
      const auto [low, high] =
          std::ranges::minmax({ranks[rows[random_.below(rows.size())]], ranks[rows[random_.below(rows.size())]]});
      if (low == high) continue;
      ++tried;
      std::tie(test.rank, test.salt) = test.column->ordered() ? std::pair{low + 1 + random_.below(high - low), 0UL}
                                                              : std::pair{std::size_t{low}, random_.bits() | 1U};
      std::ranges::fill(side_, 0);
      for (const std::uint32_t i : some) {
        const float holds = test.holds_at(ranks[i]) ? 1 : 0;
        side_[places_[i]] += holds * amounts_[i];
        side_.back() += holds * weights_[i];
      }
      const float rest = total.back() - side_.back();
      if (std::min(side_.back(), rest) < 1e-3F * total.back()) continue;
      float gain = 0;
      for (std::size_t k = 0; k < outputs_; ++k)
        gain += side_[k] * side_[k] / side_.back() + (total[k] - side_[k]) * (total[k] - side_[k]) / rest;
      if (gain > most) std::tie(most, best) = std::pair{gain, test};
    }
    return best;
  }

  const Sample& sample_;
  const Floats& weights_;
  std::span<const Row> asked_;
  Random random_;
  std::size_t outputs_;
  std::size_t tries_;

  /// For each row, the output that it adds to, and what.
  std::vector<std::uint32_t> places_;
  std::vector<float> amounts_;
  std::vector<float> side_;
};

}  // namespace

std::vector<float> forest_answers(const Sample& sample, const Floats& weights, std::span<const Row> rows,
                                  Random random) {
  Grower grower{sample, weights, rows, random};
  std::vector<std::uint32_t> own(sample.rows.size());
  std::vector<std::uint32_t> asked(rows.size());
  for (std::size_t tree = 0; tree < trees; ++tree) {
    std::iota(own.begin(), own.end(), 0);
    std::iota(asked.begin(), asked.end(), 0);
    grower.grow(own, asked, 0);
  }
  // A few trees cannot vouch for certainty.
  if (const std::size_t classes = sample.problem->targets[0].outputs(); classes > 1) {
    for (float& chance : grower.answers) chance = std::lerp(chance, 1.0F / classes, 0.04F);
  }
  return std::move(grower.answers);
}

}  // namespace limpid
