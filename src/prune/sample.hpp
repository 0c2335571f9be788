#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "limpid/core/training/goal.hpp"
#include "problem.hpp"

namespace limpid {

/// A column's cells as places in the order of its distinct values, which spares each fold its own sort.
struct RankedColumn {
  const Column* source = nullptr;

  /// Ascending; for categories, their codes. A sample has unordered categories commonest first.
  std::vector<double> values;

  /// For each row; one past the last value where the cell is missing.
  std::vector<std::uint32_t> ranks;
};

/// In the order of `problem.inputs`, over `problem.rows`.
[[nodiscard]] std::vector<RankedColumn> rank_columns(const Problem& problem);

/// Rows sorted into a few bins, for histograms. The bin after the last holds the missing cells.
struct Bins {
  std::size_t count = 0;

  /// The rows of the fullest bin are not listed: its sums are what the others leave of the total.
  std::size_t fullest = 0;
  std::vector<std::uint32_t> rows;
  std::vector<std::uint16_t> bins;

  /// For ordered values: the mean of each bin, and a place between each bin and the next.
  std::vector<float> means;
  std::vector<float> knots;

  /// For choosing one of those places; see `charge_of`.
  float charge = 0;

  void fill(std::span<const std::uint16_t> bin_of_row);
};

/// One input over the rows of a sample.
struct SampleColumn : RankedColumn {
  Bins bins;

  /// The rank at which each bin starts, and the end of the last. Categories too rare for a bin share the last one.
  std::vector<std::uint32_t> starts;

  /// Numbers only. `scaled` is (value - centre) / scale, and 0 where missing.
  double centre = 0;
  double scale = 1;
  Floats scaled;

  /// The round numbers that `bins.knots` stand for.
  std::vector<double> knots;

  /// Doublings above `least_positive`, for numbers that are never negative and range widely; otherwise empty.
  Floats logs;
  std::vector<float> log_means;
  std::vector<float> log_knots;
  /// The least positive value, rounded down.
  double least_positive = 0;
  bool long_tailed = false;

  /// Unordered categories only: the charge for a set of each size.
  std::vector<float> set_charges;

  bool has_missing = false;

  [[nodiscard]] bool numeric() const { return source->numeric(); }
  [[nodiscard]] bool ordered() const { return source->spec.kind != Kind::category; }
  [[nodiscard]] std::uint32_t missing_rank() const { return values.size(); }

  /// The rank of the first value that is at least this one.
  [[nodiscard]] std::uint32_t rank_of(double value) const;
};

/// The roundest number or, for dates, a whole day from `low` to `high`.
[[nodiscard]] double round_between(const SampleColumn& column, double low, double high);

/// The rows that one search learns from, shuffled if there is a seed. Everything in it comes from those rows alone.
struct Sample {
  Sample(const Problem& posed, std::span<const RankedColumn> ranked, Rows chosen, std::optional<std::uint64_t> seed);

  const Problem* problem;
  Rows rows;
  std::vector<SampleColumn> columns;
  Goal goal;

  /// Replaces the head of a number target.
  void set_response(std::size_t target, Response response);
};

}  // namespace limpid
