#pragma once

#include "limpid/prune/theories.hpp"
#include "workshop.hpp"

namespace limpid {

struct Specimen {
  Draft draft;

  /// See `Theory::merit`, but for all rows together.
  double merit = 0;
};

/// A genetic algorithm. Returns drafts of at most `terms` that really differ from each other, best first.
[[nodiscard]] std::vector<Specimen> breed(const Sample& sample, const Settings& settings, std::size_t terms,
                                          const TheoryOptions& how, std::uint64_t seed, const Work& work);

}  // namespace limpid
