#include "reading/portraits.hpp"

#include <algorithm>
#include <utility>

#include "classical/distributions.hpp"
#include "limpid/data/decimal.hpp"
#include "limpid/data/text.hpp"
#include "reading/headings.hpp"

namespace limpid::semantic {
namespace {

/// Drops values at either end that lie further from the rest than those are spread, such as 99 for no answer.
std::vector<double> range_of(const std::set<double>& values) {
  const std::vector<double> all{values.begin(), values.end()};
  for (std::size_t odd = 1; odd <= 4 && odd + 3 <= all.size(); ++odd) {
    const std::size_t top = all.size() - odd;
    if (all[top] >= 9 && all[top] - all[top - 1] > all[top - 1] - all[0] && all[top] > 2 * std::abs(all[top - 1]))
      return range_of({all.begin(), all.begin() + top});
    if (all[odd - 1] <= -9 && all[odd] - all[odd - 1] > std::min(all.back() - all[odd], 20.0))
      return range_of({all.begin() + odd, all.end()});
  }
  return {std::floor(*values.begin()), std::ceil(*values.rbegin())};
}

/// A usual range whose points are all in use, if unused ones set a few codes apart from it, as 9 from 1..7.
std::optional<std::vector<double>> usual_range(const std::set<double>& values, std::size_t answers) {
  for (const auto& [low, high] :
       {std::pair{1, 5}, {1, 7}, {1, 9}, {0, 6}, {0, 10}, {-2, 2}, {-3, 3}, {-4, 4}, {-5, 5}}) {
    const std::size_t points = high - low + 1;
    const auto is_point = [&](double value) { return value >= low && value <= high && value == std::round(value); };
    const auto is_apart = [&](double value) { return value < low - 1 || value > high + 1; };
    const std::size_t codes = std::ranges::count_if(values, is_apart);
    if (answers >= 15 * points && codes <= 3 && values.size() == points + codes &&
        std::cmp_equal(std::ranges::count_if(values, is_point), points))
      return std::vector<double>{1.0 * low, 1.0 * high};
  }
  return std::nullopt;
}

}  // namespace

Portrait portray(const WrittenColumn& column, const Rows& rows) {
  std::vector<std::size_t> uses(column.spellings.size());
  for (const Row row : rows) ++uses[column.cells[row]];
  Portrait portrait{&column};
  for (std::size_t i = 0; i < uses.size(); ++i) {
    const std::string& spelling = column.spellings[i];
    if (uses[i] == 0 || means_nothing(spelling)) continue;
    portrait.filled += uses[i];
    ++portrait.distinct;
    portrait.mean_length += static_cast<double>(uses[i]) * text_length(spelling);
    if (const double number = parse_rating(spelling); !std::isnan(number)) {
      portrait.numbers.insert(portrait.numbers.end(), uses[i], number);
    } else if (portrait.distinct <= 2 * most_scales && shows_poles(spelling)) {
      portrait.pole_share += uses[i];
    }
  }
  std::ranges::sort(portrait.numbers);
  portrait.pole_share /= std::max<std::size_t>(portrait.filled, 1);
  portrait.mean_length /= std::max<std::size_t>(portrait.filled, 1);
  return portrait;
}

std::vector<const WrittenColumn*> sharing_a_range(std::span<const Portrait* const> found,
                                                  const std::vector<double>& declared, Notes& notes) {
  if (found.empty()) throw Error{"no column holds ratings. They must be numbers, or codes such as A1."};
  std::vector<double> lows;
  std::vector<double> highs;
  for (const Portrait* each : found) {
    const std::vector<double> range = range_of({each->numbers.begin(), each->numbers.end()});
    lows.push_back(range[0]);
    highs.push_back(range[1]);
  }
  const double low = declared.empty() ? median_of(lows) : declared[0];
  const double high = declared.empty() ? median_of(highs) : declared[1];
  const double room = declared.empty() ? std::max(high - low, 3.0) : 0;
  std::vector<const WrittenColumn*> columns;
  std::vector<std::string> shifted;
  const auto is_near = [&](const Portrait* each) {
    return each->quantile(0.75) >= low - room && each->quantile(0.25) <= high + room;
  };
  // One concept may be rated higher than most, but not wholly above every column that meets the usual range.
  std::pair reach{low, high};
  for (std::size_t i = 0; i < found.size() && declared.empty(); ++i) {
    if (is_near(found[i]) && lows[i] <= high && highs[i] >= low)
      reach = {std::min(reach.first, lows[i]), std::max(reach.second, highs[i])};
  }
  for (const Portrait* each : found) {
    const bool lies_apart = each->numbers.size() >= 10 && each->distinct >= 2 &&
                            (each->numbers.front() > reach.second || each->numbers.back() < reach.first);
    const bool is_scale = shows_poles(heading_of(*each->column));
    if (!lies_apart && (is_near(each) || (is_scale && !declared.empty()))) {
      columns.push_back(each->column);
    } else if (is_scale) {
      shifted.push_back(std::format("{} ({}..{})", each->column->name, format_number(each->numbers.front()),
                                    format_number(each->numbers.back())));
    }
  }
  if (!shifted.empty())
    notes.push_back(
        std::format("Left out, as their numbers lie apart from the ratings: {}. If they are ratings, recode them.",
                    listed(shifted, 12)));
  if (columns.empty())
    throw Error{"no column has ratings from {} to {}. Check the range.", format_number(low), format_number(high)};
  return columns;
}

std::vector<double> infer_range(const std::set<double>& values, std::size_t answers, Notes& notes) {
  if (values.size() < 2) throw Error{"all the ratings are the same, so there is nothing to analyse."};
  std::vector<double> range = usual_range(values, answers).value_or(range_of(values));
  // A signed range has its middle at 0, even if nobody used one of its ends.
  if (const auto [least, most] = std::minmax({-range[0], range[1]}); least >= 2 && 2 * least >= most)
    range = {-most, most};
  if (range[0] == 0 && std::ranges::count(std::array{5, 7, 9}, range[1]) > 0)
    notes.push_back(
        std::format("The answers start at 0, which leaves the range without a middle. If 0 means no answer, declare "
                    "--range 1..{}.",
                    range[1]));
  return range;
}

}  // namespace limpid::semantic
