#pragma once

#include <string>
#include <vector>

#include "limpid/data/table.hpp"
#include "limpid/report/figure.hpp"

namespace limpid {

struct Chart {
  struct Series {
    std::string name;

    /// One for each cell of `x`.
    std::vector<double> values;
  };

  std::string y_label;

  /// Numbers, dates or categories; its name labels the axis.
  Column x;
  std::vector<Series> series;
};

/// A series for each column after the first `inputs`, along the first. With two inputs, of which the first runs
/// fastest, a series for each value of the second too.
[[nodiscard]] Chart chart_of(const Table& table, std::size_t inputs, std::string y_label);

/// Lines, or dots over categories.
[[nodiscard]] Figure figure_of(const Chart& chart);
[[nodiscard]] std::string to_svg(const Chart& chart);

}  // namespace limpid
