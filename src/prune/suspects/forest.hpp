#pragma once

#include <vector>

#include "limpid/data/random.hpp"
#include "sample.hpp"

namespace limpid {

/// For each of `rows`, the chance of each class or the standardised number, as the mean of a few trees of conditions
/// drawn at random (Geurts et al., 2006). They see what hangs on many columns at once in odd corners, which networks
/// and short rules pass over. `weights` go with the sample's rows.
[[nodiscard]] std::vector<float> forest_answers(const Sample& sample, const Floats& weights, std::span<const Row> rows,
                                                Random random);

}  // namespace limpid
