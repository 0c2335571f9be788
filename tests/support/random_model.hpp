#pragma once

#include "limpid/core/model.hpp"
#include "limpid/data/table.hpp"

namespace limpid::testing {

struct Specimen {
  Model model;
  Table table;
};

/// Any valid model, with awkward names and numbers around `scale`, and a table for it that has gaps, categories
/// that the model does not name, and cells that lie exactly on its thresholds.
Specimen random_specimen(std::uint64_t seed, double scale);

}  // namespace limpid::testing
