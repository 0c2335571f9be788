#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "limpid/core/training/floats.hpp"
#include "limpid/data/table.hpp"

namespace limpid {

/// What a target's outputs mean, and so which loss they have.
enum class Response {
  two_classes,   ///< Log-odds of the second class.
  many_classes,  ///< Log-odds of each class.
  number,        ///< (truth - centre) / scale
  growth,        ///< log(truth / scale)
};

/// One target, prepared for the training rows.
struct Head {
  Response response = Response::number;

  /// For each output, what it should give: the chance of a class, or a scaled number.
  std::vector<Floats> truth;

  /// 0 where the truth is missing.
  Floats weights;
  double total_weight = 0;

  double centre = 0;
  double scale = 1;

  /// For numbers: the loss beyond which a row counts as an outlier, and pulls no harder.
  std::optional<float> outlier_loss;

  /// Replaces the loss by the squared distance to the answers that are good enough: numbers within this much,
  /// or classes that lead by this much.
  std::optional<float> slack;

  /// For each output, what is added to it in each row; or empty.
  std::vector<Floats> offsets;

  [[nodiscard]] bool predicts_number() const { return response == Response::number || response == Response::growth; }
};

/// What a plan is trained to give. Its outputs are those of the heads, in order.
struct Goal {
  std::size_t rows = 0;
  std::vector<Head> heads;

  [[nodiscard]] std::size_t outputs() const;
};

struct Spread {
  double mean = 0;
  double deviation = 0;
};

/// Of the values that are not NaN; sound near 1e300 and 1e-300.
[[nodiscard]] Spread spread_of(std::span<const double> values);

/// Of a padded column, whose rows past `rows` are 0.
[[nodiscard]] Spread spread_of(std::span<const float> column, std::size_t rows);

/// `weights` go with `rows`; empty means all 1. For classes, the codes of the column number the classes.
[[nodiscard]] Head make_head(Response response, const Column& column, std::span<const Row> rows,
                             std::span<const double> weights);

}  // namespace limpid
