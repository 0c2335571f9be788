#pragma once

#include "limpid/semantic/classical.hpp"

namespace limpid::semantic {

/// For each concept, the people who rated it and their ratings, averaged over occasions. Of everyone, or of some.
using ByConcept = std::vector<std::map<std::size_t, std::vector<double>>>;

[[nodiscard]] ByConcept ratings_by_concept(const Study& study, std::optional<std::size_t> group = {},
                                           std::optional<std::size_t> occasion = {});

[[nodiscard]] std::vector<double> on_scale(const ByConcept::value_type& people, std::size_t scale);

}  // namespace limpid::semantic
