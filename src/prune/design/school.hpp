#pragma once

#include "design/dense_model.hpp"

namespace limpid {

/// Trains dense networks on one split of a problem, which must outlive it.
class School {
 public:
  School(const Problem& posed, Split rows, std::stop_token stop);

  const Problem& problem;
  const Split split;
  const DenseBuilder builder;

  [[nodiscard]] Method method_for(const Design& design) const;

  /// One start, with the design's shakes.
  [[nodiscard]] TrainResult start(std::span<const std::size_t> layers, const Design& design, std::uint64_t seed) const;

  /// What starts are compared by: the loss on the held-out rows if there are some, and else on the training rows.
  [[nodiscard]] static double loss_of(const TrainResult& result);

  [[nodiscard]] bool stopped() const { return stop_.stop_requested(); }
  [[nodiscard]] School on(Split rows) const { return {problem, std::move(rows), stop_}; }

 private:
  std::vector<double> weights_;
  std::stop_token stop_;
};

/// Trains some other networks to find why this one, from this seed, falls short.
[[nodiscard]] std::vector<Cause> diagnose(const School& school, std::span<const std::size_t> layers,
                                          const Design& design, std::uint64_t seed, const TrainResult& result);

}  // namespace limpid
