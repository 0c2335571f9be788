#pragma once

#include <cmath>
#include <set>
#include <span>

#include "reading/survey.hpp"

namespace limpid::semantic {

/// What a column's cells are like, in the rows that pass the filters.
struct Portrait {
  const WrittenColumn* column = nullptr;
  std::size_t filled = 0;
  std::size_t distinct = 0;
  double pole_share = 0;
  double mean_length = 0;
  /// Ascending.
  std::vector<double> numbers;

  [[nodiscard]] bool is_numeric() const {
    return !numbers.empty() && (10 * numbers.size() >= 8 * filled || (filled > 2 && numbers.size() + 1 == filled));
  }
  [[nodiscard]] bool holds_names() const { return filled > 0 && !is_numeric() && mean_length < 60; }
  [[nodiscard]] double quantile(double share) const { return numbers[std::lround(share * (numbers.size() - 1))]; }
};

[[nodiscard]] Portrait portray(const WrittenColumn& column, const Rows& rows);

/// Of these columns of numbers, those within the declared range or else the commonest. Throws Error if there are none.
[[nodiscard]] std::vector<const WrittenColumn*> sharing_a_range(std::span<const Portrait* const> found,
                                                                const std::vector<double>& declared, Notes& notes);

/// From the distinct values of so many answers. Throws Error if they are all the same.
[[nodiscard]] std::vector<double> infer_range(const std::set<double>& values, std::size_t answers, Notes& notes);

}  // namespace limpid::semantic
