#pragma once

#include <string>

#include "limpid/core/model.hpp"

namespace limpid {

/// The network in Graphviz's language, from the tests on columns at the left to the answers at the right.
[[nodiscard]] std::string to_dot(const Model& model);

/// The same, laid out and drawn.
[[nodiscard]] std::string to_svg(const Model& model);

}  // namespace limpid
