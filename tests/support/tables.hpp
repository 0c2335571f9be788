#pragma once

#include <functional>
#include <span>
#include <string>

#include "limpid/data/random.hpp"
#include "limpid/files/read_table.hpp"

namespace limpid::testing {

Table from_csv(std::string_view text, const ReadOptions& options = {});

/// One of the shipped tables.
Table example(const std::string& name);

/// Synthetic: columns x0, x1 ... of whole numbers below `levels`, and a column y.
struct Synthetic {
  std::size_t rows = 500;
  std::size_t columns = 5;
  std::size_t levels = 100;
  std::uint64_t seed = 1;

  using Cells = std::span<const double>;
  [[nodiscard]] Table numbers(const std::function<double(Cells, Random&)>& answer) const;
  [[nodiscard]] Table classes(const std::function<std::string(Cells, Random&)>& answer) const;
};

Table with_column(const Table& table, Column column);

inline std::string yes_if(bool holds) { return holds ? "yes" : "no"; }

}  // namespace limpid::testing
